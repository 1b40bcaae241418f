//===- PortNames.cpp - JAX's names for inputs and outputs -----------------===//

// With symbolic sizes, `main` only checks them, and its callee has the names:
//
//   func @main(%0: tensor<?xf32>, %1: tensor<?xf32>)
//     %m = get_dimension_size %0, dim = 0
//     %n = get_dimension_size %1, dim = 0
//     custom_call @shape_assertion(compare EQ, %n, %m)
//     call @_wrapped_jax_export_main(%m, %0, %1)
//   func @_wrapped_jax_export_main(%b {jax.global_constant = "batch"},
//                                  %x loc("x"), %y loc("y"))

#include "passes/stablehlo/ToLinalg/PortNames.h"

#include "passes/stablehlo/IR/ControlOps.h"
#include "passes/stablehlo/IR/ElementwiseOps.h"
#include "passes/stablehlo/IR/ShapeOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static StringRef getParameterName(FunctionOpInterface function,
                                  unsigned index) {
  if (auto name = function.getArgAttrOfType<StringAttr>(index, "jax.arg_info"))
    return name;
  // A name around another location is that of an op.
  auto name = function.isExternal()
                  ? nullptr
                  : dyn_cast<NameLoc>(function.getArgument(index).getLoc());
  return name && isa<UnknownLoc>(name.getChildLoc()) ? name.getName().getValue()
                                                     : "";
}

/// The input that `value` is, if any.
static Port *findInput(Value value, Signature &signature) {
  // fix-inputs leaves these.
  while (auto cast = value.getDefiningOp<tensor::CastOp>())
    value = cast.getSource();
  auto argument = dyn_cast<BlockArgument>(value);
  return argument ? &signature.inputs[argument.getArgNumber()] : nullptr;
}

/// The name of the input's size that `value` is, if it is one.
static std::string *findDimName(Value value, Signature &signature) {
  // Sizes are widened in JAX's 64-bit mode.
  if (auto convert = value.getDefiningOp<ConvertOp>())
    value = convert.getOperand();
  auto size = value.getDefiningOp<GetDimensionSizeOp>();
  Port *port = size ? findInput(size.getOperand(), signature) : nullptr;
  if (!port || size.getDimension() >= port->getShape().size())
    return nullptr;
  port->dimNames.resize(port->getShape().size());
  return &port->dimNames[size.getDimension()];
}

static void takeNamesOfCallee(func::CallOp call, Signature &signature) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr());
  for (auto [index, operand] : llvm::enumerate(call.getOperands())) {
    if (Port *port = findInput(operand, signature); port && port->name.empty())
      port->name = getParameterName(callee, index);
    auto symbol =
        callee.getArgAttrOfType<StringAttr>(index, "jax.global_constant");
    if (std::string *name = symbol ? findDimName(operand, signature) : nullptr)
      *name = symbol.str();
  }
}

static void shareNameOfEqualSizes(CustomCallOp check, Signature &signature) {
  if (check.getCallTargetName() != "shape_assertion" ||
      check.getInputs().empty())
    return;
  auto compare = check.getInputs().front().getDefiningOp<CompareOp>();
  if (!compare || compare.getComparisonDirection() != ComparisonDirection::EQ)
    return;
  std::string *name = findDimName(compare.getLhs(), signature);
  std::string *known = findDimName(compare.getRhs(), signature);
  if (name && known && name->empty())
    *name = *known;
}

void namePorts(FunctionOpInterface function, Signature &signature) {
  for (auto [index, port] : llvm::enumerate(signature.inputs))
    port.name = getParameterName(function, index);
  for (auto [index, port] : llvm::enumerate(signature.outputs)) {
    if (auto path =
            function.getResultAttrOfType<StringAttr>(index, "jax.result_info"))
      port.name = path.str();
    // Older releases leave out the start of "result[0]".
    if (port.name.starts_with('[') || port.name.starts_with('.'))
      port.name.insert(0, "result");
  }
  if (!function.getFunctionBody().hasOneBlock())
    return;
  for (auto call : function.front().getOps<func::CallOp>())
    if (call.getCallee() == "_wrapped_jax_export_main")
      takeNamesOfCallee(call, signature);
  for (auto check : function.front().getOps<CustomCallOp>())
    shareNameOfEqualSizes(check, signature);
}

} // namespace mlird::stablehlo
