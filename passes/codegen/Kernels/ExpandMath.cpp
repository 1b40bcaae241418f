#include "passes/codegen/Kernels/ExpandMath.h"

#include "passes/codegen/Kernels/Steps.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::codegen {

bool hasInlineForm(Operation *op) {
  if (!isa<math::ExpOp, math::LogOp, math::TanhOp, math::ErfOp>(op))
    return false;
  Type type = getElementTypeOrSelf(op->getResult(0).getType());
  return type.isF32() || type.isF16() || type.isBF16();
}

LogicalResult expandMath(ModuleOp) { return success(); }

} // namespace mlird::codegen
