//===- OrderingOperators.cpp - sort and top_k -----------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Tensor permute(Emitter &b, const Tensor &x, const Tensor &order,
                      int64_t axis) {
  return gather(b, x, Selection::elements(b, x, order, axis), Bounds::Clamp);
}

static Tensors lowerSort(Emitter &b, Node &node) {
  // The sort is stable whether or not that is asked for.
  node.ignore("is_stable");
  int64_t axis = node.getInt("dimension", -1);
  Tensors inputs = node.inputs();
  Tensor order =
      sortedOrder(b, inputs, axis, [&](ArrayRef<Scalar> x, ArrayRef<Scalar> y) {
        Scalars arguments;
        for (auto [left, right] : llvm::zip_equal(x, y))
          arguments.append({left, right});
        return applyBody(b, node, 0, arguments, 1).front();
      });
  return llvm::map_to_vector<1>(
      inputs, [&](const Tensor &x) { return permute(b, x, order, axis); });
}

/// Floats are in total order, from -NaN over -0 and +0 to NaN.
static Tensors lowerTopK(Emitter &b, Node &node) {
  node.ignore("is_stable");
  Tensor x = node.input(0), keys = x;
  if (kindOf(x.getElementType()) == NumberKind::Float)
    keys = elementwise(b, x, [](ArrayRef<Scalar> element) {
      return getTotalOrderKey(element[0]);
    });
  Tensor order = topK(b, Extreme::Max, keys, node.getInt("k"), -1).back();
  return {permute(b, x, order, -1), convert(b, order, b.getI32Type())};
}

void addOrderingOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"chlo.top_k", lowerTopK},
      {"stablehlo.sort", lowerSort},
  });
}

} // namespace mlird::stablehlo
