//===- HighProducts.cpp - The upper half of a product of i32 --------------===//
//
// x86 multiplies the even lanes of two vectors into lanes of twice the width.
// LLVM makes good use of that only while both extensions are beside the
// product, but it moves that of a constant factor out of the loop. So this
// spells it out:
//
//   even = x[0, 2, ...] * y[0, 2, ...]
//   odd  = x[1, 3, ...] * y[1, 3, ...]
//   high = [upper half of even[0], upper half of odd[0], ...]
//
//===----------------------------------------------------------------------===//

#include "passes/codegen/Kernels/HighProducts.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {

void expandHighProduct(arith::MulSIExtendedOp op, const Target &target) {
  auto type = dyn_cast<VectorType>(op.getHigh().getType());
  // The baseline multiplies only unsigned numbers in this way.
  if (!StringRef(target.triple).starts_with("x86_64") ||
      target.vectorBits < 256 || !op.getLow().use_empty() || !type ||
      type.getRank() != 1 || type.isScalable() ||
      !type.getElementType().isInteger(32) || type.getNumElements() % 4 != 0)
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  int64_t lanes = type.getNumElements();
  auto pairs = VectorType::get(lanes / 2, b.getI64Type());
  Value half =
      arith::ConstantOp::create(b, DenseElementsAttr::get(pairs, int64_t{32}));
  auto extend = [&](Value factor, bool isEven) -> Value {
    factor = vector::BitCastOp::create(b, pairs, factor);
    if (isEven)
      factor = arith::ShLIOp::create(b, factor, half);
    return arith::ShRSIOp::create(b, factor, half);
  };
  auto multiply = [&](bool isEven) -> Value {
    Value x = extend(op.getLhs(), isEven), y = extend(op.getRhs(), isEven);
    return vector::BitCastOp::create(b, type, arith::MulIOp::create(b, x, y));
  };
  Value even = multiply(/*isEven=*/true), odd = multiply(/*isEven=*/false);
  SmallVector<int64_t> mask =
      llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
        return lane % 2 == 0 ? lane + 1 : lanes + lane;
      });
  op.getHigh().replaceAllUsesWith(
      vector::ShuffleOp::create(b, even, odd, mask));
  op.erase();
}

} // namespace mlird::codegen
