//===- ReductionOperators.cpp - Reduce and map ----------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"
#include "passes/stablehlo/ToLinalg/Reducer.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Tensors lowerReduce(Emitter &b, Node &node) {
  Tensors operands = node.inputs();
  size_t count = operands.size() / 2;
  if (!b.require(count > 0 && operands.size() == 2 * count,
                 "expected as many initial values as inputs"))
    return {};
  Tensors inputs = requireSameShape(b, ArrayRef(operands).take_front(count));
  int64_t rank = inputs.front().getRank();
  SmallVector<int64_t> dimensions = getIntegerList(b, node, "dimensions");
  Scalars initial;
  for (const Tensor &x : llvm::drop_begin(operands, count))
    initial.push_back(getOnlyElement(b, x));
  if (!checkDimensions(b, dimensions, rank, "dimensions"))
    return {};

  Axes axes = Axes::of(b, rank, Shape(dimensions.begin(), dimensions.end()),
                       /*keepDims=*/false);
  return reduceWithBody(b, node, initial,
                        [&](ArrayRef<Scalar> start, Combiner step) {
                          return reduce(b, inputs, axes, start, step);
                        });
}

static Tensors lowerMap(Emitter &b, Node &node) {
  Tensors inputs = requireSameShape(b, node.inputs());
  b.require(llvm::equal(getIntegerList(b, node, "dimensions"),
                        llvm::seq(inputs.front().getRank())),
            "'dimensions' must list all dimensions in order");
  return {elementwise(b, inputs, [&](ArrayRef<Scalar> elements) {
    return applyBody(b, node, 0, elements, 1).front();
  })};
}

void addReductionOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.map", lowerMap},
      {"stablehlo.reduce", lowerReduce},
  });
}

} // namespace mlird::stablehlo
