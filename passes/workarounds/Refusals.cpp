//===- Refusals.cpp - Ops that would get wrong code -----------------------===//

#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::workarounds {

/// Whether `type` is memory whose elements a vector packs more closely.
static bool hasPaddedElements(Type type) {
  if (!isa<TensorType, BaseMemRefType>(type))
    return false;
  Type element = getElementTypeOrSelf(type);
  return element.isIntOrFloat() &&
         (element.getIntOrFloatBitWidth() < 8 ||
          !llvm::isPowerOf2_32(element.getIntOrFloatBitWidth()));
}

static LogicalResult check(Operation *op) {
  if (auto cut = dyn_cast<arith::TruncFOp>(op); cut && cut.getRoundingmode()) {
    if (cut.getRoundingmode() != arith::RoundingMode::to_nearest_even)
      return op->emitOpError("has a rounding mode other than to_nearest_even, "
                             "which native code lacks; round in arithmetic");
    cut.removeRoundingmodeAttr();
  }
  if (isa_and_present<vector::VectorDialect>(op->getDialect()) &&
      llvm::any_of(op->getOperandTypes(), hasPaddedElements))
    return op->emitOpError("moves a vector whose elements are not whole words "
                           "in memory; store them as i8 or wider");
  return success();
}

LogicalResult refuseMiscompiledOps(ModuleOp module) {
  WalkResult result =
      module.walk([](Operation *op) -> WalkResult { return check(op); });
  return failure(result.wasInterrupted());
}

LogicalResult refuseUnknownDialects(ModuleOp module) {
  WalkResult result =
      module.walk<WalkOrder::PreOrder>([](Operation *op) -> WalkResult {
        if (op->getDialect())
          return WalkResult::advance();
        return op->emitOpError("is of an unknown dialect, so it cannot be made "
                               "into native code; use a worker that has it");
      });
  return failure(result.wasInterrupted());
}

} // namespace mlird::workarounds
