//===- Term.cpp - What is known of a scalar integer -----------------------===//

#include "passes/loops/Analysis/Term.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using llvm::ConstantRange;

namespace mlird::loops {

/// Conditions that share operands would otherwise double at each `and`.
constexpr size_t maxComparisons = 16;

std::optional<unsigned> getScalarWidth(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type)) {
    if (!llvm::all_of(tensor.getShape(), [](int64_t n) { return n == 1; }))
      return std::nullopt;
    type = tensor.getElementType();
  }
  if (type.isIndex())
    return IndexType::kInternalStorageBitWidth;
  auto integer = dyn_cast<IntegerType>(type);
  if (!integer || integer.getWidth() == 0 || integer.getWidth() > 64)
    return std::nullopt;
  return integer.getWidth();
}

std::optional<APInt> matchScalar(Value value) {
  Attribute constant;
  if (!getScalarWidth(value.getType()) ||
      !matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  if (auto integer = dyn_cast<IntegerAttr>(constant))
    return integer.getValue();
  if (auto elements = dyn_cast<DenseIntElementsAttr>(constant))
    return *elements.begin();
  return std::nullopt;
}

Counter Linear::apply(const Counter &counter) const {
  unsigned width = scale.getBitWidth();
  return {scale * counter.start.trunc(width) + offset,
          scale * counter.step.trunc(width)};
}

APInt Linear::apply(const APInt &value) const {
  APInt narrow = scale * value.trunc(scale.getBitWidth()) + offset;
  return wideOffset ? narrow.zext(wideOffset->getBitWidth()) + *wideOffset
                    : narrow;
}

Term Term::add(const Term &other) const {
  const APInt *addend = other.getConstant();
  if (!addend)
    return getConstant() ? other.add(*this) : Term();
  if (const APInt *constant = getConstant())
    return *constant + *addend;
  if (!getLinear())
    return {};
  Linear sum = *getLinear();
  (sum.wideOffset ? *sum.wideOffset : sum.offset) += *addend;
  return sum;
}

Term Term::multiply(const Term &other) const {
  const APInt *factor = other.getConstant();
  if (!factor)
    return getConstant() ? other.multiply(*this) : Term();
  if (const APInt *constant = getConstant())
    return *constant * *factor;
  if (!getLinear() || getLinear()->wideOffset)
    return {};
  Linear product = *getLinear();
  product.scale *= *factor;
  product.offset *= *factor;
  return product;
}

Term Term::negate() const {
  if (const APInt *constant = getConstant())
    return -*constant;
  if (!getLinear())
    return {};
  Linear negated = *getLinear();
  negated.scale.negate();
  negated.offset.negate();
  if (std::optional<APInt> &wide = negated.wideOffset) {
    // -zext(x) is zext(-x - 1) less the greatest narrow value.
    --negated.offset;
    *wide = -*wide - APInt::getLowBitsSet(wide->getBitWidth(),
                                          negated.scale.getBitWidth());
  }
  return negated;
}

static Linear truncate(Linear linear, unsigned width) {
  if (width > linear.scale.getBitWidth()) {
    linear.wideOffset = linear.wideOffset->trunc(width);
    return linear;
  }
  linear.scale = linear.scale.trunc(width);
  linear.offset = linear.offset.trunc(width);
  if (std::optional<APInt> wide = std::exchange(linear.wideOffset, {}))
    linear.offset += wide->trunc(width);
  return linear;
}

static Term zeroExtend(Linear linear, unsigned width) {
  APInt wide = linear.wideOffset.value_or(APInt(linear.scale.getBitWidth(), 0));
  // An earlier extension merges with this one unless its sum can wrap.
  bool wraps = false;
  (void)wide.uadd_ov(
      APInt::getLowBitsSet(wide.getBitWidth(), linear.scale.getBitWidth()),
      wraps);
  if (wraps)
    return {};
  linear.wideOffset = wide.zext(width);
  return linear;
}

Term Term::resize(unsigned width, bool isSigned) const {
  if (const APInt *constant = getConstant())
    return isSigned ? constant->sextOrTrunc(width)
                    : constant->zextOrTrunc(width);
  const Linear *linear = getLinear();
  if (!linear)
    return width == 1 ? *this : Term();
  unsigned from = linear->wideOffset.value_or(linear->scale).getBitWidth();
  if (width <= from)
    return truncate(*linear, width);
  if (!isSigned)
    return zeroExtend(*linear, width);
  // sext(x) is zext(x + half) - half.
  APInt half = APInt::getSignMask(from);
  return add(half).resize(width, /*isSigned=*/false).subtract(half.zext(width));
}

/// The values of `width` bits whose zero extensions are in `range`.
static ConstantRange narrowRange(const ConstantRange &range, unsigned width) {
  if (range.isFullSet() || range.isEmptySet())
    return ConstantRange(width, range.isFullSet());
  if (range.isUpperWrapped())
    return narrowRange(range.inverse(), width).inverse();
  APInt end = APInt::getOneBitSet(range.getBitWidth(), width);
  if (range.getLower().uge(end))
    return ConstantRange::getEmpty(width);
  return ConstantRange::getNonEmpty(
      range.getLower().trunc(width),
      llvm::APIntOps::umin(range.getUpper(), end).trunc(width));
}

Term Term::compare(llvm::CmpInst::Predicate predicate,
                   const Term &other) const {
  const APInt *bound = other.getConstant();
  if (!bound)
    return getConstant()
               ? other.compare(llvm::CmpInst::getSwappedPredicate(predicate),
                               *this)
               : Term();
  ConstantRange range = ConstantRange::makeExactICmpRegion(predicate, *bound);
  if (const APInt *constant = getConstant())
    return APInt(1, range.contains(*constant));
  if (!getLinear())
    return {};
  Linear operand = *getLinear();
  if (std::optional<APInt> wide = std::exchange(operand.wideOffset, {}))
    range = narrowRange(range.subtract(*wide), operand.scale.getBitWidth());
  return Conjunction{{operand, range}};
}

Term Term::select(const Term &onTrue, const Term &onFalse) const {
  if (!getConstant())
    return {};
  return getConstant()->isZero() ? onFalse : onTrue;
}

Term Term::logicalAnd(const Term &other) const {
  if (const APInt *constant = other.getConstant()) {
    if (constant->getBitWidth() != 1)
      return {};
    return constant->isZero() ? other : *this;
  }
  if (getConstant())
    return other.logicalAnd(*this);
  if (!getConjunction() || !other.getConjunction())
    return {};
  Conjunction both = *getConjunction();
  llvm::append_range(both, *other.getConjunction());
  return both.size() <= maxComparisons ? Term(both) : Term();
}

Term Term::logicalNot() const {
  if (getConstant() && getConstant()->getBitWidth() == 1)
    return ~*getConstant();
  if (!getConjunction() || getConjunction()->size() != 1)
    return {};
  const Comparison &only = getConjunction()->front();
  return Conjunction{{only.operand, only.range.inverse()}};
}

} // namespace mlird::loops
