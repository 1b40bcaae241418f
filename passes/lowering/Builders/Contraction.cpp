//===- Contraction.cpp - Sums of products ---------------------------------===//

#include "passes/lowering/Builders/Contraction.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace mlird::lowering {

Tensor sumOfProducts(Emitter &b, ArrayRef<Dim> extents,
                     ArrayRef<Factor> factors, ArrayRef<AffineExpr> result,
                     Type resultType, const Factor *mask) {
  if (b.hasFailed())
    return b.placeholder();
  LoopNest nest(b);
  SmallVector<AffineExpr> loops(extents.size());
  Shape shape;
  for (AffineExpr kept : result) {
    unsigned index = cast<AffineDimExpr>(kept).getPosition();
    shape.push_back(extents[index]);
    loops[index] = nest.parallel(extents[index]);
  }
  // linalg takes the last position of an empty loop, -1, to be out of bounds.
  if (product(extents).is(0))
    return fill(b, shape, b.scalar(0, resultType));
  for (auto [loop, extent] : llvm::zip_equal(loops, extents))
    if (!loop)
      loop = nest.reduction(extent);
  auto read = [&](const Factor &factor) {
    nest.read(factor.tensor,
              llvm::map_to_vector(factor.position, [&](AffineExpr index) {
                return index.replaceDims(loops);
              }));
  };
  llvm::for_each(factors, read);
  if (mask)
    read(*mask);

  Type wide = widenType(resultType);
  Tensors sums = nest.reduce(
      b.scalar(0, wide), [&](const LoopNest::Point &point) -> Scalars {
        Scalar term = convert(b, point.inputs.front(), wide);
        for (size_t index : llvm::seq<size_t>(1, factors.size()))
          term = term * convert(b, point.inputs[index], wide);
        if (mask)
          term = select(point.inputs.back(), term, b.scalar(0, wide));
        return {point.accumulators[0] + term};
      });
  return convert(b, sums.front(), resultType);
}

Labels broadcastLabels(int64_t count) {
  return llvm::to_vector(llvm::seq<int64_t>(-count, 0));
}

/// The size of each label, in the order in which they first appear.
using LabelSizes = llvm::SmallMapVector<int64_t, Dim, 8>;

static LabelSizes getLabelSizes(Emitter &b, ArrayRef<Tensor> operands,
                                ArrayRef<Labels> labels) {
  std::string mismatch = "cannot multiply the shapes {0}";
  SmallVector<Shown> shapes;
  for (const Tensor &x : operands) {
    if (!shapes.empty())
      mismatch += " and {" + std::to_string(shapes.size()) + "}";
    shapes.emplace_back(x.getShape());
  }
  LabelSizes sizes;
  for (auto [x, names] : llvm::zip_equal(operands, labels)) {
    b.require(std::ssize(names) == x.getRank(),
              "expected rank {0}, but got rank {1}", names.size(), x.getRank());
    for (auto [label, size] : llvm::zip(names, x.getShape())) {
      Dim &known = sizes.insert({label, size}).first->second;
      if (label < 0) {
        known = broadcastShapes(b, known, size).front();
      } else if (!known.isSameAs(size)) {
        requireShowing(b, known == size, mismatch, shapes);
        known = size.getConstant() ? size : known;
      }
    }
  }
  return sizes;
}

static AffineExpr getIndex(Emitter &b, const LabelSizes &sizes, int64_t label) {
  return b.getAffineDimExpr(sizes.find(label) - sizes.begin());
}

/// A dimension that is known to broadcast is dropped, which leaves a plain
/// contraction. Only one that may or may not broadcast costs a copy.
static Factor getFactor(Emitter &b, const Tensor &x, const Labels &labels,
                        const LabelSizes &sizes) {
  Shape kept, full;
  SmallVector<AffineExpr> position;
  for (auto [label, size] : llvm::zip_equal(labels, x.getShape())) {
    Dim extent = sizes.lookup(label);
    if (size.is(1) && !extent.is(1))
      continue;
    kept.push_back(size);
    full.push_back(label < 0 && !size.getConstant() ? extent : size);
    position.push_back(getIndex(b, sizes, label));
  }
  return {broadcastTo(b, reshape(b, x, kept), full), position};
}

Tensor contract(Emitter &b, ArrayRef<Tensor> operands, ArrayRef<Labels> labels,
                const Labels &result, Type resultType) {
  for (const Tensor &x : operands)
    b.require(x.getElementType() == operands.front().getElementType(),
              "expected {0}, but got {1}", operands.front().getElementType(),
              x.getElementType());
  LabelSizes sizes = getLabelSizes(b, operands, labels);
  SmallVector<AffineExpr> position;
  for (int64_t label : result) {
    b.require(sizes.contains(label) && llvm::count(result, label) == 1,
              "a subscript of the result repeats, or is in no operand");
    position.push_back(getIndex(b, sizes, label));
  }
  if (b.hasFailed())
    return b.placeholder();
  SmallVector<Factor> factors;
  for (auto [x, names] : llvm::zip_equal(operands, labels))
    factors.push_back(getFactor(b, x, names, sizes));
  return sumOfProducts(b, Shape(llvm::make_second_range(sizes)), factors,
                       position, resultType);
}

Tensor matmul(Emitter &b, const Tensor &x, const Tensor &y, Type resultType,
              bool transposeX, bool transposeY) {
  if (x.getRank() == 0 || y.getRank() == 0)
    return b.fail("cannot multiply a tensor of rank 0 as a matrix");
  constexpr int64_t row = 0, column = 1, inner = 2;
  Labels result =
      broadcastLabels(std::max<int64_t>({x.getRank(), y.getRank(), 2}) - 2);
  auto label = [&](int64_t rank, int64_t outer, bool outerFirst) -> Labels {
    if (rank == 1)
      return {inner};
    result.push_back(outer);
    Labels labels = broadcastLabels(rank - 2);
    labels.append({outerFirst ? outer : inner, outerFirst ? inner : outer});
    return labels;
  };
  Labels labels[] = {label(x.getRank(), row, !transposeX),
                     label(y.getRank(), column, transposeY)};
  return contract(b, {x, y}, labels, result, resultType);
}

} // namespace mlird::lowering
