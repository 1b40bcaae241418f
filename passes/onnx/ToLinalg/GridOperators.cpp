//===- GridOperators.cpp - GridSample and AffineGrid ----------------------===//
//
// A grid's coordinates run from -1 to 1, and list the innermost dimension
// first.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/ScalarFunctions.h"
#include "passes/onnx/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {
namespace {

/// The attributes of GridSample.
struct Sampler {
  Sampler(Emitter &b, Node &node);

  bool isNearest() const { return kernel.kind == Kernel::Kind::Nearest; }
  /// The coordinate, in elements, for one from the grid.
  Scalar denormalize(Emitter &b, Scalar x, Dim size) const;

  Kernel kernel{Kernel::Kind::Linear};
  bool alignsCorners;
  /// Without one, there are zeros outside.
  std::optional<Border> border;
};

} // namespace

Sampler::Sampler(Emitter &b, Node &node)
    : alignsCorners(node.getBool("align_corners", false)) {
  // Until opset 20, the names were "bilinear" and "bicubic".
  StringRef mode = node.getString("mode", "linear");
  if (mode == "nearest")
    kernel.kind = Kernel::Kind::Nearest;
  else if (mode == "cubic" || mode == "bicubic")
    kernel.kind = Kernel::Kind::Cubic;
  else
    b.require(mode == "linear" || mode == "bilinear",
              "the mode '{0}' is not supported", mode);

  StringRef padding = node.getString("padding_mode", "zeros");
  if (padding == "border")
    border = Border::Edge;
  else if (padding == "reflection")
    border = alignsCorners ? Border::Reflect : Border::Symmetric;
  else
    b.require(padding == "zeros", "the padding mode '{0}' is not supported",
              padding);
}

Scalar Sampler::denormalize(Emitter &b, Scalar x, Dim size) const {
  Scalar length = convert(b, size, x.getType()), last = length - 1;
  x = alignsCorners ? (x + 1) / 2 * last : ((x + 1) * length - 1) / 2;
  if (border == Border::Edge) {
    double rim = alignsCorners ? 0 : 0.5;
    x = select((x < -rim) | (x > last + rim), clamp(x, 0, last), x);
  }
  return isNearest() ? roundToEven(x) : x;
}

static Tensors lowerGridSample(Emitter &b, Node &node) {
  Tensor x = node.input(0), grid = node.input(1);
  Sampler sampler(b, node);
  b.require(kindOf(grid.getElementType()) == NumberKind::Float,
            "the grid must hold floats");
  if (!b.require(x.getRank() > 2 && grid.getRank() == x.getRank(),
                 "a grid of the shape {0} does not fit the input {1}",
                 describe(grid.getShape()), describe(x.getShape())))
    return {};
  ArrayRef<Dim> sizes = ArrayRef(x.getShape()).drop_front(2);
  Shape gridShape = grid.getShape();
  gridShape.front() = x.dim(0);
  gridShape.back() = sizes.size();
  grid = requireShape(b, grid, gridShape);
  b.require(product(sizes) > 0, "there are no elements to sample");

  LoopNest nest(b);
  AffineExpr batch = nest.parallel(x.dim(0)), channel = nest.parallel(x.dim(1));
  SmallVector<AffineExpr> place = {batch}, taps;
  place.append(nest.parallel(ArrayRef(gridShape).drop_front().drop_back()));
  place.emplace_back();
  int64_t radius = sampler.kernel.getRadius();
  for (size_t component = sizes.size(); component-- > 0;) {
    place.back() = b.getAffineConstantExpr(component);
    nest.read(grid, place);
    taps.push_back(sampler.isNearest()
                       ? b.getAffineConstantExpr(0)
                       : nest.reduction(2 * radius) + 1 - radius);
  }
  nest.capture(x);

  Type type = x.getElementType();
  if (!sampler.isNearest())
    type = isInteger(type) ? b.getF64Type() : widenType(type);
  auto sample = [&](const LoopNest::Point &point) -> Scalars {
    Shape source = point.indices({batch, channel});
    Scalar isInside = true, weight = 1;
    for (auto [given, size, tap] : llvm::zip_equal(point.inputs, sizes, taps)) {
      Scalar center = sampler.denormalize(b, widen(given), size);
      Scalar neighbor =
          floor(center) + convert(b, point.index(tap), center.getType());
      Dim index = convert(b, neighbor, b.getIndexType());
      source.push_back(
          foldIndex(sampler.border.value_or(Border::Edge), index, size));
      if (!sampler.border)
        isInside = isInside & (index == source.back());
      if (!sampler.isNearest())
        weight =
            weight * convert(b, sampler.kernel.weigh(neighbor - center), type);
    }
    Scalar element = convert(b, extract(b, x, source), type);
    if (sampler.isNearest())
      return {select(isInside, element, 0)};
    return {point.accumulators[0] + select(isInside, weight * element, 0)};
  };
  return {convert(b, nest.reduce(b.scalar(0, type), sample).front(),
                  x.getElementType())};
}

static Tensors lowerAffineGrid(Emitter &b, Node &node) {
  Shape shape = toShape(b, node.input(1));
  bool alignsCorners = node.getBool("align_corners", false);
  if (!b.require(shape.size() == 4 || shape.size() == 5,
                 "expected 4 or 5 sizes, but got {0}", shape.size()))
    return {};
  int64_t rank = shape.size() - 2;
  Tensor theta = node.input(0);
  b.require(kindOf(theta.getElementType()) == NumberKind::Float,
            "theta must hold floats");
  theta = requireShape(b, theta, {shape[0], rank, rank + 1});
  shape.erase(shape.begin() + 1);
  shape.push_back(rank);
  return {generate(b, shape, theta, [&](ArrayRef<Dim> position) {
    auto getFactor = [&](int64_t column) {
      return widen(
          extract(b, theta, {position.front(), position.back(), column}));
    };
    Scalar sum = getFactor(rank);
    for (int64_t column = 0; column < rank; ++column) {
      Dim size = shape[rank - column],
          span = alignsCorners ? max(size - 1, 1) : size;
      Scalar offset =
          convert(b, 2 * position[rank - column] + 1 - size, sum.getType());
      sum =
          sum + getFactor(column) * (offset / convert(b, span, sum.getType()));
    }
    return convert(b, sum, theta.getElementType());
  })};
}

void addGridOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({{"onnx.AffineGrid", lowerAffineGrid},
                         {"onnx.GridSample", lowerGridSample}});
}

} // namespace mlird::onnx
