//===- Formula.cpp - Arithmetic on scalars and vectors alike --------------===//

#include "passes/codegen/Kernels/Formula.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::codegen {

Type withElements(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

bool Formula::isFloat() const {
  return isa<FloatType>(getElementTypeOrSelf(value));
}

Formula Formula::like(double number) const {
  Type element = getElementTypeOrSelf(value);
  TypedAttr attribute;
  if (isFloat())
    attribute = b->getFloatAttr(element, number);
  else
    attribute = b->getIntegerAttr(element, static_cast<int64_t>(number));
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    attribute = DenseElementsAttr::get(vector, Attribute(attribute));
  return {*b, arith::ConstantOp::create(*b, attribute)};
}

Formula Formula::bitcast() const {
  Type other = isFloat() ? Type(b->getI32Type()) : b->getF32Type();
  return {*b, arith::BitcastOp::create(*b, withElements(value.getType(), other),
                                       value)};
}

Formula Formula::toFloat() const {
  return {*b, arith::SIToFPOp::create(
                  *b, withElements(value.getType(), b->getF32Type()), value)};
}

Formula Formula::fuse(Formula y, Formula z) const {
  constexpr auto contract = arith::FastMathFlags::contract;
  Value product = arith::MulFOp::create(*b, value, y.value, contract);
  return {*b, arith::AddFOp::create(*b, product, z.value, contract)};
}

Formula Formula::select(arith::CmpFPredicate predicate, Formula bound,
                        Formula ifTrue, Formula ifFalse) const {
  Value holds = arith::CmpFOp::create(*b, predicate, value, bound.value);
  return {*b, arith::SelectOp::create(*b, holds, ifTrue.value, ifFalse.value)};
}

Formula Formula::atMost(double bound) const {
  Formula limit = like(bound);
  return select(arith::CmpFPredicate::OGT, limit, limit, *this);
}

Formula Formula::atLeast(double bound) const {
  Formula limit = like(bound);
  return select(arith::CmpFPredicate::OLT, limit, limit, *this);
}

Formula Formula::polynomial(ArrayRef<float> coefficients) const {
  Formula sum = like(coefficients.back());
  for (float next : llvm::reverse(coefficients.drop_back()))
    sum = sum.mulAdd(*this, next);
  return sum;
}

} // namespace mlird::codegen
