//===- Composites.cpp - The chlo ops that JAX wraps -----------------------===//

#include "passes/stablehlo/Format/Composites.h"

#include "passes/stablehlo/Format/Calls.h"
#include "passes/stablehlo/IR/Chlo.h"
#include "passes/stablehlo/IR/ControlOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlird::stablehlo;

/// Any other composite calls its decomposition.
static constexpr StringLiteral wrappedOps[] = {
    "acos",    "acosh",      "asin",   "asinh",   "atan",
    "atanh",   "bessel_i1e", "cosh",   "digamma", "erf",
    "erf_inv", "erfc",       "lgamma", "mulhi",   "next_after",
    "sinh",    "square",     "tan",    "top_k"};

/// Leaves `wrapper` as it is unless it makes a valid op, with only attributes
/// that the op has.
static bool unwrap(Operation *wrapper, StringRef name,
                   DictionaryAttr attributes) {
  if (!llvm::is_contained(wrappedOps, name) || wrapper->getNumRegions() != 0)
    return false;
  MLIRContext *context = wrapper->getContext();
  context->getOrLoadDialect<mlird::chlo::ChloDialect>();
  OperationState state(wrapper->getLoc(), ("chlo." + name).str(),
                       wrapper->getOperands(), wrapper->getResultTypes());
  if (attributes)
    state.attributes = attributes;
  if (state.attributes.get("largest") == BoolAttr::get(context, true))
    state.attributes.erase("largest");
  for (NamedAttribute attribute : state.attributes)
    if (!llvm::is_contained(state.name.getAttributeNames(),
                            attribute.getName()))
      return false;

  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  if (failed(state.name.verifyInherentAttrs(
          state.attributes, [&] { return wrapper->emitError(); })))
    return false;
  Operation *op = OpBuilder(wrapper).create(state);
  if (failed(verify(op))) {
    op->erase();
    return false;
  }
  wrapper->replaceAllUsesWith(op);
  wrapper->erase();
  return true;
}

void mlird::stablehlo::restoreChloOps(ModuleOp module) {
  bool leftDecompositions = false;
  module.walk([&](Operation *op) {
    if (auto composite = dyn_cast<CompositeOp>(op)) {
      StringRef name = composite.getName();
      if (name.consume_front("chlo.") && composite.getVersion() == 1u)
        leftDecompositions |=
            unwrap(op, name, composite.getCompositeAttributesAttr());
    } else if (auto call = dyn_cast<CustomCallOp>(op)) {
      StringRef name = call.getCallTargetName();
      auto attributes = op->getAttrOfType<DictionaryAttr>("mhlo.attributes");
      if (name.consume_front("mhlo.") && attributes)
        unwrap(op, name == "topk" ? "top_k" : name, attributes);
    }
  });
  if (leftDecompositions)
    eraseUnusedFunctions(module);
}
