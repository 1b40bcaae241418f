//===- Ops.h - The tfl dialect ----------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_OPS_H
#define MLIRD_PASSES_TFLITE_IR_OPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "passes/tflite/IR/Dialect.h.inc"

#define GET_OP_CLASSES
#include "passes/tflite/IR/Ops.h.inc"

namespace mlird::tflite {

/// Whether `op` has the given name. Most tfl ops have no class to test for.
inline bool isNamed(mlir::Operation *op, llvm::StringRef name) {
  return op && op->getName().getStringRef() == name;
}

/// An op's option, from its `<{...}>` or, as older text has it, its `{...}`.
/// Null if it has none of that name and kind.
mlir::Attribute getOption(mlir::Operation *op, llvm::StringRef name);
template <typename Attr>
Attr getOption(mlir::Operation *op, llvm::StringRef name) {
  return llvm::dyn_cast_if_present<Attr>(getOption(op, name));
}

/// These two are for unregistered ops, and put options into `<{...}>`.
void setOption(mlir::Operation *op, llvm::StringRef name,
               mlir::Attribute value);
mlir::Operation *createOp(mlir::OpBuilder &builder, mlir::Location location,
                          llvm::StringRef name, mlir::TypeRange results,
                          mlir::ValueRange operands,
                          llvm::ArrayRef<mlir::NamedAttribute> options = {});

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_OPS_H
