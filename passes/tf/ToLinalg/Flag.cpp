//===- Flag.cpp - One bit of state between calls --------------------------===//

#include "passes/tf/ToLinalg/Flag.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mlird::tf {

static DenseElementsAttr getCondition(Builder &b, bool value) {
  return DenseElementsAttr::get(RankedTensorType::get({}, b.getI1Type()),
                                value);
}

Flag::Flag(SymbolTable &symbols, const Twine &name, bool initial) {
  Operation *module = symbols.getOp();
  OpBuilder b(module->getContext());
  DenseElementsAttr value = getCondition(b, initial);
  global = ml_program::GlobalOp::create(
      b, module->getLoc(), name.str(), value.getType(),
      /*is_mutable=*/true, value, b.getStringAttr("private"));
  symbols.insert(global, module->getRegion(0).front().begin());
}

Value Flag::load(ImplicitLocOpBuilder &b) {
  Value condition = ml_program::GlobalLoadOp::create(
      b, global.getType(), SymbolRefAttr::get(global));
  return tensor::ExtractOp::create(b, condition, ValueRange());
}

void Flag::store(ImplicitLocOpBuilder &b, bool value) {
  ml_program::GlobalStoreOp::create(
      b, SymbolRefAttr::get(global),
      arith::ConstantOp::create(b, getCondition(b, value)));
}

} // namespace mlird::tf
