//===- DotProducts.cpp - Adds several products to each lane ---------------===//

#include "passes/codegen/Kernels/DotProducts.h"

#include "passes/codegen/Kernels/Product.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {

static VectorType getType(Value vector) {
  return cast<VectorType>(vector.getType());
}

Value repeatTerms(ImplicitLocOpBuilder &b, Value terms, int64_t lanes) {
  VectorType type = getType(terms);
  Value word =
      vector::BitCastOp::create(b, VectorType::get(1, b.getI32Type()), terms);
  word = vector::ExtractOp::create(b, word, int64_t{0});
  Value words = vector::BroadcastOp::create(
      b, VectorType::get(lanes, b.getI32Type()), word);
  return vector::BitCastOp::create(
      b, VectorType::get(lanes * type.getNumElements(), type.getElementType()),
      words);
}

static Value extend(ImplicitLocOpBuilder &b, Value vector, unsigned bits) {
  VectorType type = getType(vector).clone(b.getIntegerType(bits));
  return type == vector.getType() ? vector
                                  : arith::ExtSIOp::create(b, type, vector);
}

static Value callIntrinsic(ImplicitLocOpBuilder &b, const Twine &name,
                           Type type, ValueRange operands) {
  return LLVM::CallIntrinsicOp::create(b, type, b.getStringAttr(name), operands)
      .getResults();
}

static int64_t countBits(Value vector) {
  VectorType type = getType(vector);
  return type.getNumElements() * type.getElementTypeBitWidth();
}

static Value createWords(ImplicitLocOpBuilder &b, Value like, int16_t value) {
  auto type = VectorType::get(countBits(like) / 16, b.getI16Type());
  return arith::ConstantOp::create(b, DenseElementsAttr::get(type, value));
}

static Value addPairs(ImplicitLocOpBuilder &b, Value sums, Value x, Value y) {
  int64_t bits = countBits(sums);
  StringRef name = bits == 128   ? "sse2.pmadd.wd"
                   : bits == 256 ? "avx2.pmadd.wd"
                                 : "avx512.pmaddw.d.512";
  return arith::AddIOp::create(
      b, sums, callIntrinsic(b, "llvm.x86." + name, sums.getType(), {x, y}));
}

static Value addSmallBytes(ImplicitLocOpBuilder &b, Value sums, Value x,
                           Value y) {
  int64_t bits = countBits(sums);
  StringRef name = bits == 128   ? "ssse3.pmadd.ub.sw.128"
                   : bits == 256 ? "avx2.pmadd.ub.sw"
                                 : "avx512.pmaddubs.w.512";
  Value ones = createWords(b, sums, 1);
  return addPairs(b, sums,
                  callIntrinsic(b, "llvm.x86." + name, ones.getType(), {x, y}),
                  ones);
}

/// For weights that were packed for a newer CPU. The even bytes are one pair of
/// i16, and the odd ones another.
static Value addSplitBytes(ImplicitLocOpBuilder &b, Value sums, Value x,
                           Value y) {
  Value eight = createWords(b, sums, 8);
  x = vector::BitCastOp::create(b, eight.getType(), x);
  y = vector::BitCastOp::create(b, eight.getType(), y);
  Value even = arith::AndIOp::create(b, x, createWords(b, sums, UINT8_MAX));
  Value moved = arith::ShLIOp::create(b, y, eight);
  sums = addPairs(b, sums, even, arith::ShRSIOp::create(b, moved, eight));
  Value odd = arith::ShRUIOp::create(b, x, eight);
  return addPairs(b, sums, odd, arith::ShRSIOp::create(b, y, eight));
}

Value addDotProducts(ImplicitLocOpBuilder &b, const Target &target, Value sums,
                     Value x, Value y, bool hasSmallWeights) {
  VectorType type = getType(sums);
  int64_t lanes = type.getNumElements(), bits = 32 * lanes;
  int64_t depth = getType(x).getNumElements() / lanes;
  if (depth == 4 && target.hasByteDotProduct && bits >= 128)
    return callIntrinsic(b, "llvm.x86.avx512.vpdpbusd." + Twine(bits), type,
                         {sums, x, y});
  if (bits >= 128 && bits <= target.pairDotProductBits) {
    if (depth == 2)
      return addPairs(b, sums, x, extend(b, y, 16));
    return multipliesBytes(target, hasSmallWeights)
               ? addSmallBytes(b, sums, x, y)
               : addSplitBytes(b, sums, x, y);
  }

  if (depth == 4)
    x = arith::ExtUIOp::create(b, getType(x).clone(b.getI32Type()), x);
  x = extend(b, x, 32);
  Value products = arith::MulIOp::create(b, x, extend(b, y, 32));
  for (int64_t term : llvm::seq(depth)) {
    SmallVector<int64_t> mask = llvm::map_to_vector(
        llvm::seq(lanes), [&](int64_t lane) { return lane * depth + term; });
    sums = arith::AddIOp::create(
        b, sums, vector::ShuffleOp::create(b, products, products, mask));
  }
  return sums;
}

} // namespace mlird::codegen
