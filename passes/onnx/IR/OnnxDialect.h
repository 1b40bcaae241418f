//===- OnnxDialect.h - The onnx dialect -------------------------*- C++ -*-===//
//
// An ONNX model in MLIR, in the generic form that onnx-mlir uses:
//
//   func.func @main(%x: tensor<?x3xf32> {onnx.dim_params = "0:N",
//                                        onnx.name = "x"})
//       -> (tensor<?xf32> {onnx.name = "y"}) attributes {onnx.opset = 18} {
//     %axes = "onnx.Constant"() <{value = dense<1> : tensor<1xi64>}>
//         : () -> tensor<1xi64>
//     %0 = "onnx.Relu"(%x) {onnx_node_name = "relu"}
//         : (tensor<?x3xf32>) -> tensor<*x!onnx.unknown>
//     %1 = "onnx.ReduceSum"(%0, %axes)
//         {keepdims = 0 : si64, onnx_node_name = "sum"}
//         : (tensor<*x!onnx.unknown>, tensor<1xi64>) -> tensor<?xf32>
//     return %1 : tensor<?xf32>
//   }
//
// Entry point. The graph is the public function `main`. Its arguments are the
//   graph's inputs that have no initializer. Model-local functions are expanded
//   where they are called, so there is no other function.
//
// Operators. A node is the op "onnx.<op_type>". Only Constant, NoValue, If,
//   Loop, Scan and Yield are registered. Nothing checks the operands, results
//   and attributes of the others, or that they exist, before they are lowered.
//   A node of another domain is "onnx.Custom", with the strings `domain_name`
//   and `function_name`.
//
// Opset. Nodes are never converted between opsets. `onnx.opset` on an op or on
//   the nearest op around it (`main`, as a rule) says whose rules apply.
//
// Names. An op's location is its node's name, or its first output's if it has
//   none. `onnx_node_name` repeats it, so that it survives printing.
//
// Types. Every value is a tensor, or `none` if it is omitted. Signed integers
//   are signless (i2 to i64), unsigned ones are ui2 to ui64, and bool is i1.
//   A type says what is known so far: a result starts as
//   tensor<*x!onnx.unknown>, and value_info is ignored. The inputs of `main`
//   have their declared types. Its outputs take only their declared element
//   type and rank, since declared sizes are often stale, and the arguments of a
//   subgraph only their element type.
//
// Omitted values. An omitted input is an "onnx.NoValue", and an omitted output
//   has the type `none`. Omitted inputs at the end are left out, except that a
//   Loop always has its first two. Outputs keep their number, which has a
//   meaning for some operators.
//
// Attributes. They keep their ONNX names, and defaults are not filled in. An
//   int is si64, a float f32, a tensor an ElementsAttr, and a list an ArrayAttr
//   (of i64 for ints). The `to` of Cast is a TypeAttr; every other data type
//   stays a number, for `getElementType`.
//
// Constants. Initializers and Constant nodes of every form are "onnx.Constant"
//   with a `value`. That is `dense`, or `dense_resource` for more than 1024
//   elements of a byte or more each. A blob points into the model's file, so
//   its address may be unaligned: read it with memcpy.
//
// Subgraphs. A subgraph is a region of one block that ends in "onnx.Yield" and
//   uses outer values directly. If has its then-branch first. On other ops than
//   If, Loop and Scan, `onnx.region_names` lists the regions' attribute names.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_ONNX_IR_ONNXDIALECT_H
#define MLIRD_PASSES_ONNX_IR_ONNXDIALECT_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "passes/onnx/IR/OnnxDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/onnx/IR/OnnxTypes.h.inc"

#define GET_OP_CLASSES
#include "passes/onnx/IR/OnnxOps.h.inc"

namespace mlird::onnx {

inline constexpr int64_t oldestOpset = 1;
inline constexpr int64_t newestOpset = 28;

inline constexpr llvm::StringLiteral customOpName = "onnx.Custom";

inline constexpr llvm::StringLiteral opsetAttrName = "onnx.opset";
inline constexpr llvm::StringLiteral nodeNameAttrName = "onnx_node_name";
inline constexpr llvm::StringLiteral regionNamesAttrName = "onnx.region_names";
inline constexpr llvm::StringLiteral domainAttrName = "domain_name";
inline constexpr llvm::StringLiteral functionAttrName = "function_name";
inline constexpr llvm::StringLiteral valueNameAttrName = "onnx.name";
inline constexpr llvm::StringLiteral dimParamsAttrName = "onnx.dim_params";

/// The opset whose rules `op` follows: the newest, if none is recorded.
int64_t getOpset(mlir::Operation *op);

/// The operator of `op` as users know it: "Relu", or "com.example.Relu".
std::string getOperatorName(mlir::Operation *op);

/// Starts an error at `op` with "node 'sum' (ReduceSum): ".
mlir::InFlightDiagnostic emitNodeError(mlir::Operation *op);

/// The type for a number of TensorProto.DataType. Null for strings and for
/// numbers that name no type.
mlir::Type getElementType(mlir::MLIRContext *context, int64_t dataType);

/// tensor<*x!onnx.unknown>
mlir::TensorType getUnknownTensorType(mlir::MLIRContext *context);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_IR_ONNXDIALECT_H
