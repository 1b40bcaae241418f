//===- Column.cpp - The tensors of a list ---------------------------------===//

#include "passes/tf/ToLinalg/Column.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Ordering.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Builders/Updates.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

static Dim toIndex(Emitter &b, Scalar x) {
  return convert(b, x, b.getIndexType());
}

static Scalar toStored(Emitter &b, Dim size) {
  return convert(b, size, b.getI64Type());
}

static Shape prepend(Dim first, ArrayRef<Dim> rest) {
  Shape shape = {first};
  llvm::append_range(shape, rest);
  return shape;
}

static ArrayRef<Dim> getItemShape(const Tensor &stack) {
  return ArrayRef(stack.getShape()).drop_front();
}

static Dim reduceSizes(Emitter &b, Reduction kind, const Tensor &sizes) {
  Axes all = Axes::of(b, 1, Dim(0), /*keepDims=*/false);
  return toIndex(b, toScalar(b, reduce(b, kind, sizes, all)));
}

/// The element at `index` of the list in `field`, or `otherwise` if there is no
/// list.
static Scalar lookUp(Emitter &b, const Tensor &field, Dim index,
                     Scalar otherwise) {
  auto read = [&](const Tensor &list) {
    return fill(b, {}, extract(b, list, index));
  };
  Tensors found = branch(
      b, isPresent(b, field),
      [&] { return Tensors{read(Optional::open(b, field).value)}; },
      [&] { return Tensors{fill(b, {}, otherwise)}; });
  return b.hasFailed() ? otherwise : toScalar(b, found.front());
}

/// `stack`, with its items padded with zeros to `shape`.
static Tensor padItems(Emitter &b, const Tensor &stack, ArrayRef<Dim> shape) {
  if (b.hasFailed() || isSameShape(getItemShape(stack), shape))
    return stack;
  Scalar fits = true;
  for (auto [size, wanted] : llvm::zip_equal(getItemShape(stack), shape))
    fits = fits & (size == wanted);
  Shape whole = prepend(stack.dim(0), shape);
  Tensors padded = branch(
      b, fits, [&] { return Tensors{assumeShape(b, stack, whole)}; },
      [&] {
        Tensor zeros = fill(b, whole, b.scalar(0, stack.getElementType()));
        return Tensors{insertSlice(b, zeros, stack, Shape(whole.size(), 0))};
      });
  return b.hasFailed() ? b.placeholder() : padded.front();
}

Column::Column(Emitter &b, const Tensor &handle, Dim length, Type element,
               int64_t rank)
    : b(b), record(Record::open(b, handle)), length(length), element(element),
      rank(rank) {}

Column::Column(Emitter &b, const Tensor &items)
    : Column(b, Tensor(), items.dim(0), items.getElementType(),
             std::max<int64_t>(items.getRank() - 1, 0)) {
  record.fields[field::data] = items;
}

Column Column::split(Emitter &b, const Tensor &x, const Tensor &lengths) {
  Dim count = lengths.dim(0), rows = x.dim(0);
  Tensor sizes = convert(b, requireShape(b, lengths, count), b.getI64Type());
  requireLengths(b, sizes, rows);
  Dim total = reduceSizes(b, Reduction::Sum, sizes);
  if (!requireShowing(b, total == rows, "cannot split {0} rows into {1}",
                      {rows, total}))
    return Column(b, x);
  Tensor starts = cumulate(b, sizes, 0, {Reduction::Sum, /*isExclusive=*/true});
  Shape shape = prepend(count, x.getShape());
  shape[1] = max(reduceSizes(b, Reduction::Max, sizes), 0);
  Column column(b, generate(b, shape, {x, starts}, [&](ArrayRef<Dim> at) {
                  Shape source(at.drop_front());
                  source[0] = min(toIndex(b, extract(b, starts, at[0])) + at[1],
                                  rows - 1);
                  return extract(b, x, source);
                }));
  Tensor flags = column.getFlags();
  column.record.fields[field::isSet] = flags;
  column.record.fields[field::sizes(0)] = sizes;
  return column;
}

Scalar Column::hasData() const { return isPresent(b, getField(field::data)); }

/// Unless `hasData` holds, only the sizes of this can be used.
Tensor Column::getData() const {
  Tensor data = getField(field::data);
  if (data)
    data = Optional::open(b, data).value;
  return data ? data : uninitialized(b, Shape(rank + 1, 0), element);
}

Scalar Column::isSet(Dim index) const {
  return lookUp(b, getField(field::isSet), index, hasData());
}

Tensor Column::getFlags() const {
  return getOrMake(b, getField(field::isSet),
                   [&] { return fill(b, length, hasData()); });
}

Shape Column::getShape(Dim index) const {
  Tensor data = getData();
  Shape shape;
  for (int64_t axis : llvm::seq(rank)) {
    Dim size = data.dim(axis + 1);
    if (Tensor sizes = getField(field::sizes(axis)))
      size = toIndex(b, lookUp(b, sizes, index, toStored(b, size)));
    shape.push_back(size);
  }
  return shape;
}

/// The size of each item along `axis`, or -1 if it is not set.
Tensor Column::listSizes(int64_t axis) const {
  Tensor sizes = getOrMake(b, getField(field::sizes(axis)), [&] {
    return fill(b, length, toStored(b, getData().dim(axis + 1)));
  });
  Tensor flags = getFlags();
  return generate(b, length, {sizes, flags}, [&](ArrayRef<Dim> at) {
    return select(extract(b, flags, at), extract(b, sizes, at), -1);
  });
}

/// The least and the greatest of the sizes that are not negative. With none,
/// the least is the greater.
static std::pair<Dim, Dim> findSizeRange(Emitter &b, const Tensor &sizes) {
  Tensor raised = elementwise(b, sizes, [](ArrayRef<Scalar> e) {
    return select(e[0] < 0, INT64_MAX, e[0]);
  });
  return {reduceSizes(b, Reduction::Min, raised),
          reduceSizes(b, Reduction::Max, sizes)};
}

Dim Column::getCommonSize(int64_t axis) const {
  if (!getField(field::sizes(axis)))
    return select(hasData(), getData().dim(axis + 1), -1);
  auto [least, greatest] = findSizeRange(b, listSizes(axis));
  return select(least == greatest, least, -1);
}

Dim Column::requireCommonSize(int64_t axis) const {
  Dim padded = getData().dim(axis + 1);
  if (!getField(field::sizes(axis)))
    return padded;
  auto [least, greatest] = findSizeRange(b, listSizes(axis));
  requireShowing(b, least >= greatest,
                 "the items of the list differ in shape: axis {0} has the "
                 "sizes {1} and {2}",
                 {axis, least, greatest});
  return select(greatest >= 0, greatest, padded);
}

/// The shape of what is read. It is `stored` if that is so, but stays static
/// where either that or the hint is.
Shape Column::applyHint(ArrayRef<Dim> stored, Scalar isStored,
                        ArrayRef<Dim> hint) const {
  Shape shape;
  Scalar isKnown = true, fits = true;
  for (auto [size, hinted] : llvm::zip_equal(stored, hint)) {
    bool isFixed =
        isStored.is(true) || (size.getConstant() && !isStored.is(false));
    Dim chosen = isFixed && !(hinted >= 0).is(true)
                     ? size
                     : select(hinted >= 0, hinted, size);
    isKnown = isKnown & (hinted >= 0);
    fits = fits & ((hinted < 0) | (chosen == hinted)) &
           ((!isStored) | (chosen == size));
    shape.push_back(chosen);
  }
  b.require(hasData() | isKnown,
            "the list is read before the shape of its items is known");
  requireShowing(b, fits, "expected the shape {0} in the list, but got {1}",
                 {hint, stored});
  return shape;
}

Tensor Column::read(Dim first, Dim count, ArrayRef<Dim> shape,
                    Scalar isStored) const {
  Tensor data = getData();
  SmallVector<Span> spans = {{first, count}};
  for (const Dim &size : shape)
    spans.push_back({0, size});
  // Such a slice is never reached, but would not verify.
  for (auto [span, room] : llvm::zip(spans, data.getShape()))
    if ((span.offset + span.size > room).is(true))
      isStored = false;
  Tensors items = branch(
      b, isStored, [&] { return Tensors{slice(b, data, spans)}; },
      [&] {
        return Tensors{fill(b, prepend(count, shape), b.scalar(0, element))};
      });
  return b.hasFailed() ? b.placeholder() : items.front();
}

Tensor Column::find(Dim index) const {
  Scalar flag = isSet(index);
  Tensor item = squeeze(b, read(index, 1, getShape(index), flag), Dim(0));
  return Optional{fill(b, {}, flag), item}.close(b);
}

Tensor Column::get(Dim index, ArrayRef<Dim> hint) const {
  Scalar flag = isSet(index);
  Shape shape = applyHint(getShape(index), flag, hint);
  return squeeze(b, read(index, 1, shape, flag), Dim(0));
}

Tensor Column::stack(ArrayRef<Dim> hint) const {
  Shape stored;
  for (int64_t axis : llvm::seq(rank))
    stored.push_back(requireCommonSize(axis));
  Scalar isStored =
      getField(field::isSet) ? hasData() & (length > 0) : hasData();
  return read(0, length, applyHint(stored, isStored, hint), isStored);
}

Tensors Column::concatenate(ArrayRef<Dim> hint, const Tensor &lengths) const {
  if (!b.require(rank > 0, "cannot concatenate scalars"))
    return {};
  // With a spare element, the list can be read at any position.
  Dim count = lengths.dim(0);
  Tensor given = resizeStack(b, convert(b, lengths, b.getI64Type()), count + 1,
                             Unset::Zero);
  Scalar usual = toStored(b, select(hint[0] >= 0, hint[0], getCommonSize(0)));
  Tensor own = listSizes(0);
  Tensor sizes = generate(b, length, {own, given}, [&](ArrayRef<Dim> at) {
    Scalar size = extract(b, own, at);
    return select(
        size >= 0, size,
        select(at[0] < count, extract(b, given, min(at[0], count)), usual));
  });
  Dim least = reduceSizes(b, Reduction::Min, sizes);
  b.require(least >= 0, "the length of an item that was never set is unknown");
  requireCountable(b, {length, max(reduceSizes(b, Reduction::Max, sizes), 0)});

  Shape stored;
  for (int64_t axis : llvm::seq<int64_t>(1, rank))
    stored.push_back(requireCommonSize(axis));
  Scalar isStored = hasData() & (length > 0);
  Shape row = applyHint(stored, isStored, hint.drop_front());
  Dim room = getData().dim(1);
  Tensor items = read(0, length, prepend(room, row), isStored);
  if (b.hasFailed())
    return {};
  if (!getField(field::sizes(0)) && count.is(0) && hasData().is(true))
    return {reshape(b, items, prepend(length * room, row)), sizes};

  Tensor starts = cumulate(b, sizes, 0, {Reduction::Sum, /*isExclusive=*/true});
  auto append = [&](ArrayRef<Dim> at, ArrayRef<Tensor> state) -> Tensors {
    Dim rows = min(toIndex(b, extract(b, sizes, at)), room);
    Shape offsets(rank, 0);
    offsets[0] = toIndex(b, extract(b, starts, at));
    Tensor item = selectAlongAxis(b, items, 0, at[0]);
    return {insertSlice(b, state[0], sliceAxis(b, item, 0, 0, rows), offsets)};
  };
  Tensor zeros = fill(b, prepend(reduceSizes(b, Reduction::Sum, sizes), row),
                      b.scalar(0, element));
  return {iterate(b, length, zeros, {items, sizes}, append).front(), sizes};
}

/// Makes each field present that an item of `shape` is written to, and no field
/// stays an optional.
void Column::makeRoom(ArrayRef<Dim> shape) {
  Tensor data = getOrMake(b, getField(field::data), [&] {
    return fill(b, prepend(length, shape), b.scalar(0, element));
  });
  if (b.hasFailed())
    return;
  Shape padded(getItemShape(data));
  bool needsFlags = getField(field::isSet) || !hasData().is(true);
  for (int64_t axis : llvm::seq(rank)) {
    Tensor sizes = getField(field::sizes(axis));
    if (!sizes && padded[axis].isSameAs(shape[axis]))
      continue;
    record.fields[field::sizes(axis)] = getOrMake(
        b, sizes, [&] { return fill(b, length, toStored(b, padded[axis])); });
    padded[axis] = max(padded[axis], shape[axis]);
    needsFlags = true;
  }
  if (needsFlags) {
    Tensor flags = getFlags();
    record.fields[field::isSet] = flags;
  }
  record.fields[field::data] = padItems(b, data, padded);
}

void Column::put(Dim index, const Tensor &item) {
  Scalar flag = isPresent(b, item);
  if (!flag.is(true)) {
    Tensor flags = getFlags();
    record.fields[field::isSet] = flags;
  }
  auto write = [&](int64_t key, Scalar value) {
    if (Tensor list = getField(key))
      record.fields[key] = insert(b, list, index, value);
  };
  if (Tensor x = item ? Optional::open(b, item).value : Tensor()) {
    makeRoom(x.getShape());
    if (b.hasFailed())
      return;
    for (auto [axis, size] : llvm::enumerate(x.getShape()))
      write(field::sizes(static_cast<int64_t>(axis)), toStored(b, size));
    record.fields[field::data] = putItem(b, getData(), index, x);
  }
  write(field::isSet, flag);
}

void Column::scatter(const Tensor &indices, const Tensor &items) {
  ArrayRef<Dim> shape = getItemShape(items);
  makeRoom(shape);
  if (b.hasFailed())
    return;
  auto write = [&](int64_t key, const Tensor &rows) {
    if (Tensor stack = getField(key))
      record.fields[key] =
          lowering::scatter(b, stack, Selection::slices(b, stack, indices, 0),
                            rows, Bounds::Clamp);
  };
  Dim count = items.dim(0);
  for (int64_t axis : llvm::seq(rank))
    write(field::sizes(axis), fill(b, count, toStored(b, shape[axis])));
  write(field::isSet, fill(b, count, b.scalar(true, b.getI1Type())));
  write(field::data, padItems(b, items, getItemShape(getData())));
}

void Column::add(const Column &other) {
  Tensor x = getData(), y = other.getData();
  Record sum;
  Shape shape(getItemShape(x));
  for (int64_t axis : llvm::seq(rank)) {
    int64_t key = field::sizes(axis);
    if (!getField(key) && !other.getField(key) &&
        shape[axis].isSameAs(y.dim(axis + 1)))
      continue;
    shape[axis] = max(shape[axis], y.dim(axis + 1));
    Tensors both = {listSizes(axis), other.listSizes(axis)};
    Tensor clashes = elementwise(b, both, [&](ArrayRef<Scalar> e) {
      return convert(b, (min(e[0], e[1]) >= 0) & (e[0] != e[1]),
                     b.getI64Type());
    });
    b.require(reduceSizes(b, Reduction::Sum, clashes) == 0,
              "the items of the lists differ in shape");
    sum.fields[key] = elementwise(
        b, both, [](ArrayRef<Scalar> e) { return max(max(e[0], e[1]), 0); });
  }
  // On bool, + is "or".
  auto addUp = [&](const Tensor &p, const Tensor &q) {
    return elementwise(
        b, {sliceAxis(b, p, 0, 0, length), sliceAxis(b, q, 0, 0, length)},
        [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
  };
  if (!sum.fields.empty() ||
      (getField(field::isSet) && other.getField(field::isSet)))
    sum.fields[field::isSet] = addUp(getFlags(), other.getFlags());
  sum.fields[field::data] = addUp(padItems(b, x, shape), padItems(b, y, shape));
  record = sum;
}

} // namespace mlird::tf
