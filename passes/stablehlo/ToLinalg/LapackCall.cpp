//===- LapackCall.cpp - A custom call of LAPACK, in either form -----------===//

#include "passes/stablehlo/ToLinalg/LapackCall.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/stablehlo/ToLinalg/CustomCalls.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

LapackCall::LapackCall(Emitter &b, Node &node, char letter, unsigned firstInput)
    : b(b), node(node),
      type(letter == 's' || letter == 'c' ? b.getF32Type() : b.getF64Type()),
      firstInput(firstInput), options(getBackendConfig(node)) {
  if (letter == 'c' || letter == 'z')
    type = ComplexType::get(type);
  for (unsigned index : llvm::seq(firstInput))
    node.input(index);
}

Tensor LapackCall::input(unsigned index) {
  Tensor x = node.input(firstInput + index);
  b.require(x.getElementType() == type, "expected {0}, but got {1}", type,
            x.getElementType());
  rank = std::max(rank, x.getRank());
  return x;
}

bool LapackCall::hasScalarInput(unsigned index) {
  index += firstInput;
  return node.has(index) &&
         node.getInputTypes()[index] == RankedTensorType::get({}, type);
}

unsigned LapackCall::getOldOption(unsigned position, unsigned count) {
  SmallVector<int64_t> values = toConstants(b, node.input(position), "option");
  bool isValid = values.size() == 1 && values[0] >= 0 && values[0] < count;
  return b.require(isValid, "input {0} is not a valid option", position)
             ? values[0]
             : 0;
}

char LapackCall::getLetter(StringRef name, StringRef letters,
                           unsigned position) {
  if (isOld())
    return letters[getOldOption(position, letters.size())];
  if (auto value = options.getAs<IntegerAttr>(name))
    for (char letter : letters)
      if (value.getValue() == static_cast<uint64_t>(letter))
        return letter;
  b.fail(ErrorCode::UnsupportedAttribute,
         "the option '{0}' must be the code of one of the letters {1}", name,
         letters);
  return letters.front();
}

bool LapackCall::getFlag(StringRef name) {
  auto value = options.getAs<BoolAttr>(name);
  if (!value)
    b.fail(ErrorCode::UnsupportedAttribute,
           "the option '{0}' must be true or false", name);
  return value && value.getValue();
}

Tensor LapackCall::getBlankResult(unsigned index) {
  RankedTensorType declared = index < node.getResultTypes().size()
                                  ? node.getDeclaredType(index)
                                  : nullptr;
  if (!declared)
    return b.fail("expected a ranked result {0}", index);
  Shape shape(declared.getShape().begin(), declared.getShape().end());
  if (!declared.hasStaticShape()) {
    auto sources = node.getInts("indices_of_shape_operands");
    if (!sources || index >= sources->size())
      return b.fail("the shape of result {0} is not given", index);
    shape = toShape(b, node.input((*sources)[index]));
  }
  return fill(b, shape, b.scalar(0, declared.getElementType()));
}

/// LAPACK sees memory, so a call means what its name says only if matrices are
/// stored by columns, and all else by rows.
void LapackCall::checkLayouts(StringRef name, ArrayRef<Type> types) {
  auto layouts = node.getOptional<ArrayAttr>(name);
  for (auto [index, declared] : llvm::enumerate(types)) {
    auto tensor = dyn_cast<RankedTensorType>(declared);
    if (!tensor || tensor.getRank() < 2)
      continue;
    auto order = llvm::to_vector(llvm::reverse(llvm::seq(tensor.getRank())));
    if (tensor.getRank() == rank)
      std::swap(order[0], order[1]);
    auto layout = layouts && index < layouts.size()
                      ? dyn_cast<DenseIntElementsAttr>(layouts[index])
                      : nullptr;
    auto isSame = [](const APInt &x, int64_t y) { return x == y; };
    if (!layout || !llvm::equal(layout, order, isSame))
      b.fail(ErrorCode::UnsupportedAttribute,
             "entry {0} of '{1}' must be [{2}], as JAX writes it", index, name,
             llvm::make_range(order.begin(), order.end()));
  }
}

Tensors LapackCall::finish(Tensors results) {
  checkLayouts("operand_layouts", node.getInputTypes());
  checkLayouts("result_layouts", node.getResultTypes());
  while (isOld() && results.size() < node.getResultTypes().size())
    results.push_back(getBlankResult(results.size()));
  return results;
}

} // namespace mlird::stablehlo
