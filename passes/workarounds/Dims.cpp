//===- Dims.cpp - Finds dim ops that are out of range ---------------------===//

#include "passes/workarounds/Workarounds.h"

using namespace mlir;

namespace mlird::workarounds {

LogicalResult checkDimOps(Operation *scope, ErrorCode code) {
  bool isValid = true;
  scope->walk([&](ShapedDimOpInterface op) {
    auto type = cast<ShapedType>(op.getShapedValue().getType());
    std::optional<int64_t> index = getConstantIntValue(op.getDimension());
    if (!index || !type.hasRank() || (*index >= 0 && *index < type.getRank()))
      return;
    op->emitOpError("asks for dimension ")
        << code << *index << " of " << type << ", which has rank "
        << type.getRank() << "; correct the index";
    isValid = false;
  });
  return success(isValid);
}

} // namespace mlird::workarounds
