//===- DiagonalOperators.cpp - Diagonals and bands of matrices ------------===//

#include "passes/lowering/Builders/Diagonals.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// From the second version on, input `index` names the diagonals. The third
/// version says how they are aligned.
static Band getBand(Emitter &b, Node &node, unsigned index, int version) {
  if (version == 1)
    return {};
  SmallVector<int64_t> k = toConstants(b, node.input(index), "k");
  if (!b.require(k.size() == 1 || k.size() == 2,
                 "k must be one or two integers"))
    return {};
  unsigned align = version == 2 ? 0
                                : node.getChoice("align",
                                                 {"LEFT_LEFT", "LEFT_RIGHT",
                                                  "RIGHT_LEFT", "RIGHT_RIGHT"},
                                                 "RIGHT_LEFT");
  return {k.front(), k.back(), align >= 2, align % 2 == 1};
}

static Lowering readingBand(int version) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Band band = getBand(b, node, 1, version);
    Scalar padding = version == 1 ? 0 : toScalar(b, node.input(2));
    return {getDiagonals(b, node.input(0), band, padding)};
  };
}

static Lowering settingBand(int version) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Band band = getBand(b, node, 2, version);
    return {setDiagonals(b, node.input(0), node.input(1), band)};
  };
}

/// A size of -1 is the least that fits, and two such give a square.
static Lowering fromBand(int version) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Tensor x = node.input(0);
    Band band = getBand(b, node, 1, version);
    Dim rows = getDimInput(b, node, 2), columns = getDimInput(b, node, 3);
    Dim leastRows = x.dim(-1) - min(band.high, 0);
    Dim leastColumns = x.dim(-1) + max(band.low, 0);
    Dim side =
        select((rows == -1) & (columns == -1), max(leastRows, leastColumns), 0);
    Shape sizes = {select(rows == -1, max(side, leastRows), rows),
                   select(columns == -1, max(side, leastColumns), columns)};
    requireShowing(b, (sizes[0] >= leastRows) & (sizes[1] >= leastColumns),
                   "the diagonals do not fit into the shape {0}", {sizes});
    requireCountable(b, sizes);
    size_t own = band.low == band.high ? 1 : 2;
    if (!b.require(x.getShape().size() >= own, "expected rank {0} or more",
                   own))
      return {};
    Shape shape(ArrayRef(x.getShape()).drop_back(own));
    shape.append(sizes);
    return {
        setDiagonals(b, fill(b, shape, toScalar(b, node.input(4))), x, band)};
  };
}

static Tensors lowerMatrixDiag(Emitter &b, Node &node) {
  return {makeDiagonals(b, node.input(0))};
}

/// The result has the dimensions of the input twice.
static Tensors lowerDiag(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape shape = x.getShape();
  shape.append(x.getShape());
  Tensor matrix = makeDiagonals(b, reshape(b, x, product(x.getShape())));
  return {reshape(b, matrix, shape)};
}

static Tensors lowerDiagPart(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Shape half(ArrayRef(x.getShape()).take_front(x.getRank() / 2)), whole = half;
  whole.append(half);
  Tensor matrix =
      reshape(b, requireShape(b, x, whole), {product(half), product(half)});
  return {reshape(b, getDiagonals(b, matrix, {}, 0), half)};
}

void addDiagonalOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.Diag", lowerDiag},
      {"tf.DiagPart", lowerDiagPart},
      {"tf.MatrixDiag", lowerMatrixDiag},
      {"tf.MatrixDiagPart", readingBand(1)},
      {"tf.MatrixDiagPartV2", readingBand(2)},
      {"tf.MatrixDiagPartV3", readingBand(3)},
      {"tf.MatrixDiagV2", fromBand(2)},
      {"tf.MatrixDiagV3", fromBand(3)},
      {"tf.MatrixSetDiag", settingBand(1)},
      {"tf.MatrixSetDiagV2", settingBand(2)},
      {"tf.MatrixSetDiagV3", settingBand(3)},
  });
}

} // namespace mlird::tf
