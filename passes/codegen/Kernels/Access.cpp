//===- Access.cpp - How loops move through a buffer -----------------------===//

#include "passes/codegen/Kernels/Access.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace mlird::codegen {

using Kind = IndexTerm::Kind;

/// Adds the terms of `factor * index` to `terms`, or fails if it has others.
static bool addIndexTerms(AffineExpr index, unsigned dimension, int64_t factor,
                          SmallVectorImpl<IndexTerm> &terms) {
  auto scale = [&](AffineConstantExpr constant) {
    return !llvm::MulOverflow(factor, constant.getValue(), factor);
  };
  if (auto loop = dyn_cast<AffineDimExpr>(index)) {
    terms.push_back({Kind::Trip, dimension, factor, loop.getPosition()});
    return true;
  }
  if (auto constant = dyn_cast<AffineConstantExpr>(index)) {
    bool fits = scale(constant);
    terms.push_back({Kind::Constant, dimension, factor});
    return fits;
  }
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary || index.getKind() == AffineExprKind::CeilDiv)
    return false;
  if (index.getKind() == AffineExprKind::Add)
    return addIndexTerms(binary.getLHS(), dimension, factor, terms) &&
           addIndexTerms(binary.getRHS(), dimension, factor, terms);
  auto constant = dyn_cast<AffineConstantExpr>(binary.getRHS());
  if (!constant)
    return false;
  if (index.getKind() == AffineExprKind::Mul)
    return scale(constant) &&
           addIndexTerms(binary.getLHS(), dimension, factor, terms);
  auto loop = dyn_cast<AffineDimExpr>(binary.getLHS());
  if (!loop || constant.getValue() <= 0)
    return false;
  terms.push_back({index.getKind() == AffineExprKind::Mod ? Kind::Remainder
                                                          : Kind::Quotient,
                   dimension, factor, loop.getPosition(), constant.getValue()});
  return true;
}

bool isStorable(Type type) {
  return type.isF32() || type.isF64() || type.isF16() || type.isBF16() ||
         llvm::any_of(ArrayRef<unsigned>{8, 16, 32, 64}, [&](unsigned width) {
           return type.isSignlessInteger(width);
         });
}

static auto getTermsOf(const Access &access, Loop loop) {
  return llvm::make_filter_range(access.terms, [=](const IndexTerm &term) {
    return term.kind != Kind::Constant && term.loop == loop;
  });
}

std::optional<Access> Access::match(Value buffer, AffineMap map,
                                    BlockArgument argument) {
  Access access{buffer, map, argument};
  if (access.isScalar())
    return access;
  auto type = dyn_cast<MemRefType>(buffer.getType());
  int64_t offset = 0;
  if (!type || failed(type.getStridesAndOffset(access.strides, offset)))
    return std::nullopt;
  for (auto [dimension, index] : llvm::enumerate(map.getResults()))
    if (!addIndexTerms(index, dimension, 1, access.terms))
      return std::nullopt;
  for (const IndexTerm &term : access.terms)
    if (term.block && term.block != access.getBlock(term.loop))
      return std::nullopt;
  return access;
}

bool Access::isScalar() const { return buffer.getType() == argument.getType(); }

std::optional<int64_t> Access::getDistance(Loop loop, int64_t trip) const {
  int64_t distance = 0;
  for (const IndexTerm &term : getTermsOf(*this, loop)) {
    int64_t steps = term.kind == Kind::Trip       ? trip
                    : term.kind == Kind::Quotient ? trip / term.block
                                                  : trip % term.block;
    int64_t stride = strides[term.dimension];
    if (ShapedType::isDynamic(stride) ||
        llvm::MulOverflow(steps, term.factor, steps) ||
        llvm::MulOverflow(steps, stride, steps) ||
        llvm::AddOverflow(distance, steps, distance))
      return std::nullopt;
  }
  return distance;
}

int64_t Access::getBlock(Loop loop) const {
  for (const IndexTerm &term : getTermsOf(*this, loop))
    if (term.block)
      return term.block;
  return 0;
}

bool Access::isContiguousIn(Loop loop, int64_t count) const {
  return getDistance(loop, 1) == 1 &&
         getBlock(loop) % llvm::PowerOf2Ceil(count) == 0;
}

/// The one dimension that `loop` indexes, if it indexes it alone.
static std::optional<unsigned> findOwnDimension(const Access &access,
                                                Loop loop) {
  if (!llvm::hasSingleElement(getTermsOf(access, loop)))
    return std::nullopt;
  return access.map.getResultPosition(
      getAffineDimExpr(loop, access.map.getContext()));
}

bool Access::continues(Loop outer, Loop inner, int64_t extent) const {
  if (!variesWith(outer) || !variesWith(inner))
    return variesWith(outer) == variesWith(inner);
  // Neighbouring dimensions of a dense buffer do, whatever their sizes.
  std::optional<unsigned> first = findOwnDimension(*this, outer),
                          second = findOwnDimension(*this, inner);
  if (first && second == *first + 1 &&
      cast<MemRefType>(buffer.getType()).getLayout().isIdentity())
    return true;
  if (ShapedType::isDynamic(extent) || getBlock(outer) ||
      (getBlock(inner) && extent % getBlock(inner) != 0))
    return false;
  std::optional<int64_t> step = getDistance(outer, 1);
  return step && step == getDistance(inner, extent);
}

} // namespace mlird::codegen
