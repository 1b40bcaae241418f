//===- Elementwise.cpp - Broadcasting and scalar maps ---------------------===//

#include "passes/lowering/Builders/Elementwise.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

Shape broadcastShapes(Emitter &b, ArrayRef<Dim> x, ArrayRef<Dim> y) {
  Shape result(x.size() < y.size() ? y : x);
  for (auto [size, p, q] :
       llvm::zip(llvm::reverse(result), llvm::reverse(x), llvm::reverse(y))) {
    if (p.is(1) || q.is(1) || p.isSameAs(q)) {
      size = p.is(1) ? q : p;
      continue;
    }
    requireShowing(b, (p == q) | (p == 1) | (q == 1),
                   "the shapes {0} and {1} do not broadcast", {x, y});
    size = q.getConstant() ? q : select(p == 1, q, p);
  }
  return result;
}

/// `operands` are known to broadcast to `shape`.
static Tensor mapBroadcast(Emitter &b, ArrayRef<Tensor> operands,
                           ArrayRef<Dim> shape,
                           function_ref<Scalar(ArrayRef<Scalar>)> body) {
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(shape);
  SmallVector<bool> isAffine;
  for (const Tensor &x : operands) {
    SmallVector<AffineExpr> position;
    for (auto [size, extent, loop] :
         llvm::zip_equal(x.getShape(), shape.take_back(x.getRank()),
                         ArrayRef(loops).take_back(x.getRank()))) {
      if (size.isSameAs(extent) || (size.getConstant() && !size.is(1)))
        position.push_back(loop);
      else if (size.is(1))
        position.push_back(b.getAffineConstantExpr(0));
    }
    isAffine.push_back(std::ssize(position) == x.getRank());
    if (isAffine.back())
      nest.read(x, position);
    else
      nest.capture(x);
  }

  return nest.map([&](const LoopNest::Point &point) {
    Scalars elements;
    const Scalar *nextInput = point.inputs.begin();
    for (auto [x, affine] : llvm::zip_equal(operands, isAffine)) {
      if (affine) {
        elements.push_back(*nextInput++);
        continue;
      }
      Shape position = point.indices(ArrayRef(loops).take_back(x.getRank()));
      for (auto [index, size] : llvm::zip_equal(position, x.getShape()))
        index = select(size == 1, 0, index);
      elements.push_back(extract(b, x, position));
    }
    return body(elements);
  });
}

Tensor elementwise(Emitter &b, ArrayRef<Tensor> operands,
                   function_ref<Scalar(ArrayRef<Scalar>)> body) {
  Shape shape;
  for (const Tensor &x : operands)
    shape = broadcastShapes(b, shape, x.getShape());
  return mapBroadcast(b, operands, shape, body);
}

Tensor broadcastTo(Emitter &b, const Tensor &x, ArrayRef<Dim> shape) {
  if (isSameShape(x.getShape(), shape))
    return x;
  auto require = [&](Scalar fits) {
    requireShowing(b, fits, "the shape {0} does not broadcast to {1}",
                   {x.getShape(), shape});
  };
  require(x.getRank() <= std::ssize(shape));
  for (auto [size, extent] :
       llvm::zip(llvm::reverse(x.getShape()), llvm::reverse(shape)))
    require((size == extent) | (size == 1));
  if (b.hasFailed())
    return b.placeholder();
  return mapBroadcast(b, x, shape,
                      [](ArrayRef<Scalar> elements) { return elements[0]; });
}

Tensor convert(Emitter &b, const Tensor &x, Type elementType) {
  if (x.getElementType() == normalizeType(elementType))
    return x;
  return elementwise(b, x, [&](ArrayRef<Scalar> elements) {
    return convert(b, elements[0], elementType);
  });
}

} // namespace mlird::lowering
