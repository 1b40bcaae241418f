//===- GuardAllocations.cpp - Keeps byte counts from wrapping -------------===//

#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

/// A byte count that wraps would give a small buffer for a large tensor. This
/// asks for a count that the allocator refuses instead, which needs no branch:
///
///   memref.alloc(%m, %n) : memref<?x?xf32>
///   =>   %fits = %m >= 0 and %n >= 0 and f64(%m) * f64(%n) <= 2^58
///        memref.alloc(%fits ? %m : 2^58 + 1, %fits ? %n : 1)
static void guard(memref::AllocOp alloc) {
  MemRefType type = alloc.getType();
  constexpr int64_t impossible = int64_t(1) << tables::ImpossibleSizeBits;
  int64_t staticBytes = getByteWidth(type.getElementType());
  for (int64_t size : type.getShape())
    if (ShapedType::isStatic(size) &&
        llvm::MulOverflow(staticBytes, size, staticBytes))
      return;
  if (staticBytes == 0)
    return;
  int64_t limit = impossible / staticBytes;

  ImplicitLocOpBuilder b(alloc.getLoc(), alloc);
  auto number = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(b, n);
  };
  auto toDouble = [&](Value size) -> Value {
    return arith::SIToFPOp::create(
        b, b.getF64Type(), arith::IndexCastOp::create(b, b.getI64Type(), size));
  };
  SmallVector<Value> sizes = alloc.getDynamicSizes();
  Value fits;
  if (sizes.size() == 1) {
    fits = arith::CmpIOp::create(b, arith::CmpIPredicate::ule, sizes.front(),
                                 number(limit));
  } else {
    Value signs = sizes.front(), count = toDouble(sizes.front());
    for (Value size : llvm::drop_begin(sizes)) {
      signs = arith::OrIOp::create(b, signs, size);
      count = arith::MulFOp::create(b, count, toDouble(size));
    }
    Value isNatural =
        arith::CmpIOp::create(b, arith::CmpIPredicate::sge, signs, number(0));
    Value isSmall = arith::CmpFOp::create(b, arith::CmpFPredicate::OLE, count,
                                          toDouble(number(limit)));
    fits = arith::AndIOp::create(b, isNatural, isSmall);
  }
  for (auto [position, size] : llvm::enumerate(sizes))
    size = arith::SelectOp::create(b, fits, size,
                                   number(position == 0 ? limit + 1 : 1));
  alloc.getDynamicSizesMutable().assign(sizes);
}

LogicalResult guardAllocations(ModuleOp module) {
  module.walk([](memref::AllocOp alloc) {
    if (!alloc.getDynamicSizes().empty())
      guard(alloc);
  });
  return success();
}

} // namespace mlird::codegen
