//===- Indexing.cpp - Gather and scatter ----------------------------------===//

#include "passes/lowering/Builders/Indexing.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;

namespace mlird::lowering {

using Coordinate = Selection::Coordinate;

/// Adds dimensions to the selection, and gives them.
static SmallVector<AffineExpr> extend(Emitter &b, Selection &selection,
                                      ArrayRef<Dim> sizes) {
  SmallVector<AffineExpr> dimensions;
  for (const Dim &size : sizes) {
    dimensions.push_back(b.getAffineDimExpr(selection.shape.size()));
    selection.shape.push_back(size);
  }
  return dimensions;
}

/// Adds dimensions of the indexed tensor that are selected whole.
static SmallVector<AffineExpr> keep(Emitter &b, Selection &selection,
                                    ArrayRef<Dim> sizes) {
  for (size_t i = 0; i < sizes.size(); ++i)
    selection.coordinates.push_back({.window = selection.shape.size() + i});
  return extend(b, selection, sizes);
}

/// Starts a selection with the dimensions that `x` and `indices` share.
static SmallVector<AffineExpr> keepBatch(Emitter &b, Selection &selection,
                                         const Tensor &x, int64_t batchRank) {
  Shape shape = selection.indices.getShape();
  std::copy_n(x.getShape().begin(), batchRank, shape.begin());
  selection.indices = requireShape(b, selection.indices, shape);
  return keep(b, selection, ArrayRef(shape).take_front(batchRank));
}

Selection Selection::slices(Emitter &b, const Tensor &x, const Tensor &indices,
                            int64_t axis, int64_t batchRank) {
  axis = normalizeAxis(b, axis, x.getRank());
  if (!b.require(
          batchRank >= 0 && batchRank <= std::min(axis, indices.getRank()),
          "{0} batch dimensions do not fit axis {1} and indices of rank {2}",
          batchRank, axis, indices.getRank()))
    return {};
  Selection result{indices};
  ArrayRef<Dim> shape = x.getShape();
  SmallVector<AffineExpr> start = keepBatch(b, result, x, batchRank);
  keep(b, result, shape.slice(batchRank, axis - batchRank));
  start.append(
      extend(b, result, ArrayRef(indices.getShape()).drop_front(batchRank)));
  result.coordinates.push_back({.start = start});
  keep(b, result, shape.drop_front(axis + 1));
  return result;
}

Selection Selection::elements(Emitter &b, const Tensor &x,
                              const Tensor &indices, int64_t axis) {
  axis = normalizeAxis(b, axis, x.getRank());
  if (!b.require(indices.getRank() == x.getRank(),
                 "expected indices of rank {0}, but got rank {1}", x.getRank(),
                 indices.getRank()))
    return {};
  Selection result{indices};
  SmallVector<AffineExpr> start = keep(b, result, indices.getShape());
  result.coordinates[axis] = {.start = start};
  return result;
}

Selection Selection::tuples(Emitter &b, const Tensor &x, const Tensor &indices,
                            int64_t batchRank) {
  if (!b.require(batchRank >= 0 && batchRank < indices.getRank(),
                 "{0} batch dimensions do not fit indices of rank {1}",
                 batchRank, indices.getRank()))
    return {};
  std::optional<int64_t> length = indices.dim(-1).getConstant();
  if (!b.require(
          length && *length <= x.getRank() - batchRank,
          "the last size of the indices {0} must be static and at most {1}",
          describe(indices.getShape()), x.getRank() - batchRank))
    return {};
  Selection result{indices};
  SmallVector<AffineExpr> start = keepBatch(b, result, x, batchRank);
  start.append(
      extend(b, result,
             ArrayRef(indices.getShape()).drop_front(batchRank).drop_back()));
  start.emplace_back();
  for (int64_t component = 0; component < *length; ++component) {
    start.back() = b.getAffineConstantExpr(component);
    result.coordinates.push_back({.start = start});
  }
  keep(b, result, ArrayRef(x.getShape()).drop_front(batchRank + *length));
  return result;
}

/// An unsigned index past the signed range stays too large.
static Dim toIndex(Emitter &b, Scalar index) {
  Dim result = convert(b, index, b.getIndexType());
  if (index.getKind() != NumberKind::Unsigned)
    return result;
  return select(result < 0, INT64_MAX, result);
}

static void requireIntegers(Emitter &b, const Tensor &indices) {
  b.require(isInteger(indices.getElementType()),
            "indices must be integers, but are {0}", indices.getElementType());
}

/// Checks the indices whose position matches the constants in `pattern`. A pass
/// of its own keeps assertions out of the loops that move the data. In
/// `problem`, {0} is an index that is out of range, and {1} is `size`.
static void checkRange(Emitter &b, const Tensor &indices,
                       ArrayRef<AffineExpr> pattern, Dim low, Dim high,
                       StringRef problem, Dim size) {
  auto isInside = [&](Dim index) { return (index >= low) & (index < high); };
  auto scan = [&](Scalar initial, function_ref<Scalar(Scalar, Dim)> step) {
    LoopNest nest(b);
    SmallVector<AffineExpr> position;
    for (auto [expr, extent] : llvm::zip(pattern, indices.getShape()))
      position.push_back(
          isa<AffineConstantExpr>(expr) ? expr : nest.reduction(extent));
    nest.read(indices, position);
    Tensors total =
        nest.reduce(initial, [&](const LoopNest::Point &point) -> Scalars {
          return {step(point.accumulators[0], toIndex(b, point.inputs[0]))};
        });
    return toScalar(b, total.front());
  };
  Scalar valid =
      scan(b.scalar(true, b.getI1Type()),
           [&](Scalar all, Dim index) { return all & isInside(index); });
  if (b.hasFailed() || valid.is(true))
    return;

  // Only a failed check pays for finding the index.
  Type i64 = b.getI64Type();
  Scalar zero = b.scalar(0, i64);
  auto keepCulprit = [&](Scalar culprit, Dim index) {
    return select(isInside(index), culprit, convert(b, index, i64));
  };
  Tensors found = branch(
      b, valid, [&] { return Tensors{fill(b, {}, zero)}; },
      [&] { return Tensors{fill(b, {}, scan(zero, keepCulprit))}; });
  if (b.hasFailed())
    return;
  Scalar culprit = toScalar(b, found.front());
  // `toIndex` has lost the value of such an index.
  if (indices.getElementType().isUnsignedInteger(64))
    b.require(culprit != INT64_MAX, "an index is out of range for any size");
  requireShowing(b, valid, problem, {culprit, size});
}

static constexpr StringLiteral indexProblem =
    "index {0} is out of range for size {1}";

static SmallVector<AffineExpr> matchAll(Emitter &b, const Tensor &indices) {
  return SmallVector<AffineExpr>(indices.getRank(), b.getAffineDimExpr(0));
}

void requireInRange(Emitter &b, const Tensor &indices, Dim low, Dim high) {
  requireIntegers(b, indices);
  checkRange(b, indices, matchAll(b, indices), low, high, indexProblem, high);
}

void requireLengths(Emitter &b, const Tensor &lengths, Dim steps) {
  requireIntegers(b, lengths);
  checkRange(b, lengths, matchAll(b, lengths), 0, steps + 1,
             "length {0} is out of range for a sequence of {1} steps", steps);
}

static Dim getWindowSize(const Selection &selection,
                         const Coordinate &coordinate) {
  return coordinate.window ? selection.shape[*coordinate.window] : 1;
}

static bool skips(Bounds bounds) {
  return bounds == Bounds::Skip || bounds == Bounds::SkipWindow;
}

/// Checks all that `locate` relies on to stay inside `x`.
static bool checkSelection(Emitter &b, const Tensor &x,
                           const Selection &selection, Bounds bounds) {
  requireIntegers(b, selection.indices);
  if (!b.require(std::ssize(selection.coordinates) == x.getRank(),
                 "expected rank {0}, but got rank {1}",
                 selection.coordinates.size(), x.getRank()))
    return false;
  if (skips(bounds))
    return true;
  for (auto [coordinate, size] :
       llvm::zip(selection.coordinates, x.getShape())) {
    Dim window = getWindowSize(selection, coordinate);
    if (coordinate.start && bounds != Bounds::Clamp)
      checkRange(b, selection.indices, *coordinate.start,
                 bounds == Bounds::CheckFromEnd ? -size : 0, size - window + 1,
                 indexProblem, size);
    else if (!window.isSameAs(size))
      requireShowing(b, (window <= size) | (product(selection.shape) == 0),
                     "a selection of the shape {0} does not fit into {1}",
                     {selection.shape, x.getShape()});
  }
  return !b.hasFailed();
}

namespace {
struct Target {
  Shape position;
  /// Only with bounds that skip can this be false.
  Scalar isInside = true;
};
} // namespace

/// The inputs of `point` are the starts of those coordinates that have one.
static Target locate(Emitter &b, const Tensor &x, const Selection &selection,
                     Bounds bounds, const LoopNest::Point &point) {
  Target target;
  const Scalar *nextStart = point.inputs.begin();
  for (auto [coordinate, size] :
       llvm::zip(selection.coordinates, x.getShape())) {
    Dim window = getWindowSize(selection, coordinate);
    Dim offset = coordinate.window ? point.loopIndex(*coordinate.window) : 0;
    Dim start = coordinate.start ? toIndex(b, *nextStart++) : 0;
    if (bounds == Bounds::CheckFromEnd)
      start = select(start < 0, start + size, start);
    if (skips(bounds) && (coordinate.start || !window.isSameAs(size))) {
      Scalar isInside = bounds == Bounds::Skip
                            ? (start >= -offset) & (start < size - offset)
                            : (start >= 0) & (start <= size - window);
      target.isInside = target.isInside & isInside;
      start = select(isInside, start, 0);
    } else if (coordinate.start) {
      // Also after a check, since a later pass may drop or reorder assertions.
      start = max(min(start, size - window), 0);
    }
    target.position.push_back(start + offset);
  }
  return target;
}

Tensor gather(Emitter &b, const Tensor &x, const Selection &selection,
              Bounds bounds) {
  if (!checkSelection(b, x, selection, bounds))
    return b.placeholder();
  LoopNest nest(b);
  nest.parallel(selection.shape);
  nest.capture(x);
  for (const Coordinate &coordinate : selection.coordinates)
    if (coordinate.start)
      nest.read(selection.indices, *coordinate.start);
  return nest.map([&](const LoopNest::Point &point) {
    Target target = locate(b, x, selection, bounds, point);
    if (target.isInside.is(true))
      return extract(b, x, target.position);
    Tensors element = branch(
        b, target.isInside,
        [&] { return Tensors{fill(b, {}, extract(b, x, target.position))}; },
        [&] { return Tensors{fill(b, {}, b.scalar(0, x.getElementType()))}; });
    return b.hasFailed() ? Scalar() : toScalar(b, element.front());
  });
}

/// The dimensions of the selection after these change neither a start nor
/// whether an element is skipped. Their loops only move data, and so vectorize.
static size_t countOuterDimensions(const Tensor &x, const Selection &selection,
                                   Bounds bounds) {
  auto isOuter = [&](int64_t loop) {
    for (auto [coordinate, size] :
         llvm::zip(selection.coordinates, x.getShape())) {
      if (coordinate.start &&
          llvm::any_of(*coordinate.start, [&](AffineExpr index) {
            return index.isFunctionOfDim(loop);
          }))
        return true;
      if (bounds == Bounds::Skip && coordinate.window == loop &&
          (coordinate.start || !selection.shape[loop].isSameAs(size)))
        return true;
    }
    return false;
  };
  size_t count = selection.shape.size();
  while (count > 0 && !isOuter(count - 1))
    --count;
  return count;
}

Tensors scatterTogether(
    Emitter &b, ArrayRef<Tensor> inputs, const Selection &selection,
    ArrayRef<Tensor> updates, Bounds bounds,
    function_ref<Scalars(ArrayRef<Scalar>, ArrayRef<Scalar>)> combine) {
  b.require(!inputs.empty() && inputs.size() == updates.size(),
            "cannot scatter {0} updates into {1} tensors", updates.size(),
            inputs.size());
  Tensors initial, values;
  for (auto [x, update] : llvm::zip(inputs, updates)) {
    initial.push_back(requireShape(b, x, inputs.front().getShape()));
    values.push_back(requireShape(b, update, selection.shape));
  }
  if (b.hasFailed() || !checkSelection(b, inputs.front(), selection, bounds))
    return Tensors(inputs.size(), b.placeholder());
  auto extractAll = [&](ArrayRef<Tensor> tensors, ArrayRef<Dim> position) {
    return llvm::map_to_vector<4>(
        tensors, [&](const Tensor &x) { return extract(b, x, position); });
  };
  size_t outerRank = countOuterDimensions(inputs.front(), selection, bounds);
  ArrayRef<Dim> shape = selection.shape;
  auto step = [&](ArrayRef<Dim> outer, ArrayRef<Tensor> state) {
    auto loopIndex = [&](unsigned loop) {
      return loop < outerRank ? outer[loop] : 0;
    };
    LoopNest::Point point{.loopIndex = loopIndex};
    for (const Coordinate &coordinate : selection.coordinates)
      if (coordinate.start)
        point.inputs.push_back(
            extract(b, selection.indices, point.indices(*coordinate.start)));
    Target corner = locate(b, inputs.front(), selection, bounds, point);
    auto write = [&](ArrayRef<Dim> inner, ArrayRef<Tensor> present) {
      Shape source(outer), target = corner.position;
      llvm::append_range(source, inner);
      for (auto [index, coordinate] : llvm::zip(target, selection.coordinates))
        if (coordinate.window >= static_cast<int64_t>(outerRank))
          index = index + source[*coordinate.window];
      Scalars elements = extractAll(values, source);
      if (combine)
        elements = combine(extractAll(present, target), elements);
      Tensors next(present);
      for (auto [x, element] : llvm::zip(next, elements))
        x = insert(b, x, target, element);
      return next;
    };
    return branch(
        b, corner.isInside,
        [&] {
          return iterate(b, shape.drop_front(outerRank), state, values, write);
        },
        [&] { return Tensors(state); });
  };
  if (product(shape).is(0))
    return initial;
  Tensors captures = values;
  captures.push_back(selection.indices);
  return iterate(b, shape.take_front(outerRank), initial, captures, step);
}

Tensor scatter(Emitter &b, const Tensor &x, const Selection &selection,
               const Tensor &updates, Bounds bounds, Update combine) {
  if (!combine)
    return scatterTogether(b, x, selection, updates, bounds, nullptr).front();
  return scatterTogether(
             b, x, selection, updates, bounds,
             [&](ArrayRef<Scalar> present, ArrayRef<Scalar> update) -> Scalars {
               return {combine(present[0], update[0])};
             })
      .front();
}

Tensor oneHot(Emitter &b, const Tensor &indices, Dim depth, int64_t axis,
              Scalar on, Scalar off) {
  requireIntegers(b, indices);
  axis = normalizeAxis(b, axis, indices.getRank() + 1);
  requireShowing(b, depth >= 0, "the depth must not be negative (got {0})",
                 {depth});
  Shape shape = indices.getShape();
  shape.insert(shape.begin() + axis, depth);
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(shape);
  AffineExpr label = loops[axis];
  loops.erase(loops.begin() + axis);
  nest.read(indices, loops);
  return nest.map([&](const LoopNest::Point &point) {
    return select(toIndex(b, point.inputs[0]) == point.index(label), on, off);
  });
}

} // namespace mlird::lowering
