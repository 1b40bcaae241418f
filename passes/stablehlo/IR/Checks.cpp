//===- Checks.cpp - What the ops' verifiers share -------------------------===//

#include "passes/stablehlo/IR/Checks.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;

namespace mlird::stablehlo {

static bool isQuantized(Type type) {
  return type.getDialect().getNamespace() == "quant";
}

bool areCompatible(Type a, Type b) {
  if (a == b || (isQuantized(a) && isQuantized(b)))
    return true;
  if (isa<TensorType>(a) && isa<TensorType>(b))
    return succeeded(verifyCompatibleShape(a, b)) &&
           areCompatible(getElementTypeOrSelf(a), getElementTypeOrSelf(b));
  auto left = dyn_cast<TupleType>(a), right = dyn_cast<TupleType>(b);
  return left && right && llvm::equal(left, right, areCompatible);
}

LogicalResult checkTypes(Operation *op, const Twine &what, TypeRange actual,
                         TypeRange expected) {
  if (llvm::equal(actual, expected, areCompatible))
    return success();
  return op->emitOpError() << "expects " << what << " to be (" << expected
                           << "), but got (" << actual << ")";
}

LogicalResult checkResult(Operation *op, ArrayRef<int64_t> shape) {
  Type expected =
      RankedTensorType::get(shape, getElementTypeOrSelf(op->getOperand(0)));
  return checkTypes(op, "its result", op->getResultTypes(), expected);
}

LogicalResult checkAxes(Operation *op, StringRef what, ArrayRef<int64_t> axes,
                        int64_t rank) {
  llvm::SmallBitVector seen(rank);
  for (int64_t axis : axes) {
    if (axis < 0 || axis >= rank)
      return op->emitOpError() << "has " << axis << " in its " << what
                               << ", which is out of range for rank " << rank;
    if (seen[axis])
      return op->emitOpError() << "has " << axis << " twice in its " << what;
    seen.set(axis);
  }
  return success();
}

LogicalResult checkCount(Operation *op, const Twine &what, int64_t count,
                         int64_t expected) {
  if (count == expected)
    return success();
  return op->emitOpError() << "expects " << expected << ' ' << what
                           << ", but got " << count;
}

FailureOr<TypeRange> getReturnedTypes(Region &region, size_t argumentCount) {
  Operation *op = region.getParentOp();
  Block &block = region.front();
  if (failed(checkCount(op, "region argument(s)", block.getNumArguments(),
                        argumentCount)))
    return failure();
  if (block.empty() ||
      block.back().getName().getStringRef() != "stablehlo.return")
    return op->emitOpError("expects its regions to end in 'stablehlo.return'");
  return TypeRange(block.back().getOperands());
}

} // namespace mlird::stablehlo
