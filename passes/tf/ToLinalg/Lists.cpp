//===- Lists.cpp - Tensor lists -------------------------------------------===//

#include "passes/tf/ToLinalg/Lists.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Stacks.h"
#include "passes/lowering/Core/Checks.h"

#include "llvm/ADT/DenseSet.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// The store of a list of lists has a field `data` too, but that is a record.
static bool isColumn(const Record &store) {
  return !store.fields.empty() && !isRecord(store.fields.front().second);
}

/// Opens a column, whose type only its data can tell.
static std::optional<Column> openColumn(Emitter &b, const Tensor &store,
                                        Dim length) {
  Tensor data = Record::open(b, store).fields.lookup(field::data);
  if (!data || isRecord(data) || !(data = Optional::open(b, data).value))
    return std::nullopt;
  return Column(b, store, length, data.getElementType(), data.getRank() - 1);
}

/// `store` with `item` at `index`. Either may be omitted, but not both.
static Tensor putInto(Emitter &b, const Tensor &store, Dim length, Dim index,
                      const Tensor &item) {
  Record stores = Record::open(b, store);
  if (item ? !isRecord(item) : isColumn(stores)) {
    std::optional<Column> column = openColumn(b, store, length);
    if (Tensor x = item ? Optional::open(b, item).value : Tensor();
        x && !column)
      column.emplace(b, store, length, x.getElementType(), x.getRank());
    if (!column)
      return stores.close(b);
    column->put(index, item);
    return column->close();
  }
  Record parts = Record::open(b, item);
  for (const auto &[key, part] : parts.fields)
    stores.fields.insert({key, Tensor()});
  for (auto &[key, inner] : stores.fields)
    inner = putInto(b, inner, length, index, parts.fields.lookup(key));
  return stores.close(b);
}

/// The item at `index`, or an omitted value if the store has never held any.
static Tensor takeFrom(Emitter &b, const Tensor &store, Dim length, Dim index) {
  if (std::optional<Column> column = openColumn(b, store, length))
    return column->find(index);
  Record item;
  for (const auto &[key, inner] : Record::open(b, store).fields)
    if (Tensor part =
            isRecord(inner) ? takeFrom(b, inner, length, index) : Tensor())
      item.fields[key] = part;
  return item.fields.empty() ? Tensor() : item.close(b);
}

/// Gives each stack room for `to` items, and clears those after `from`.
static void extend(Emitter &b, Record &store, Dim from, Dim to,
                   bool clearsData) {
  for (auto &[key, part] : store.fields) {
    if (isRecord(part)) {
      Record inner = Record::open(b, part);
      extend(b, inner, from, to, clearsData);
      part = inner.close(b);
      continue;
    }
    bool clears = clearsData || key != field::data;
    part = mapField(b, part, [&](const Tensor &old) {
      Tensor stack = reserve(b, old, to);
      if (!clears || b.hasFailed())
        return stack;
      Shape shape = stack.getShape(), offsets(shape.size(), 0);
      shape[0] = clearsData ? max(to - from, 0) : 1;
      offsets[0] = clearsData ? min(from, to) : from;
      return insertSlice(
          b, stack, fill(b, shape, b.scalar(0, old.getElementType())), offsets);
    });
  }
}

List::List(Emitter &b, const Tensor &handle)
    : b(b), record(Record::open(b, handle)),
      items(Record::open(b, record.fields.lookup(field::items))), length(0) {
  Tensor count = record.fields.lookup(field::length);
  if (b.require(isPresent(b, count), "the variant is not a list"))
    length = unwrapDim(b, Optional::open(b, count).value);
}

List::List(Emitter &b, Dim length, const Hint &hint) : b(b), length(length) {
  requireShowing(b, length >= 0,
                 "a list cannot have a negative length (got {0})", {length});
  record.fields[field::length] = wrapDim(b, length);
  if (hint)
    record.fields[field::hint(std::ssize(*hint))] =
        fromDims(b, *hint, b.getI64Type());
}

Tensor List::close() const {
  Record whole = record;
  whole.fields[field::items] = items.close(b);
  return whole.close(b);
}

/// Without `clearsData`, there is one new item, which is about to be put.
void List::setLength(Dim count, bool clearsData) {
  if (count.isSameAs(length))
    return;
  if (!(count <= length).is(true) && !b.hasFailed())
    extend(b, items, length, count, clearsData);
  length = count;
  record.fields[field::length] = wrapDim(b, length);
}

void List::resize(Dim count) {
  requireShowing(b, count >= 0,
                 "a list cannot have a negative length (got {0})", {count});
  setLength(count, /*clearsData=*/true);
}

void List::dropLast() {
  b.require(length > 0, "the list is empty");
  length = length - 1;
  record.fields[field::length] = wrapDim(b, length);
}

/// The one rank that the hints and the columns have.
std::optional<int64_t> List::findRank() const {
  llvm::SmallDenseSet<int64_t> ranks;
  for (const auto &[key, part] : record.fields)
    if (key <= field::hint(0))
      ranks.insert(field::hint(0) - key);
  for (const auto &[key, part] : items.fields)
    if (isTensorKey(key))
      ranks.insert(getKeyType(key).getRank());
  return ranks.size() == 1 ? std::optional(*ranks.begin()) : std::nullopt;
}

Shape List::getHint(int64_t rank, const Hint &given) const {
  Shape hint = given && std::ssize(*given) == rank ? *given : Shape(rank, -1);
  Tensor own = record.fields.lookup(field::hint(rank));
  Scalar isGiven = isPresent(b, own);
  if (isGiven.is(false) || b.hasFailed())
    return hint;
  Shape sizes =
      toDims(b, requireShape(b, Optional::open(b, own).value, Dim(rank)));
  for (auto [size, known] : llvm::zip(hint, sizes))
    size = (isGiven & (known >= 0)).is(true)
               ? known
               : select(isGiven & (size < 0), known, size);
  return hint;
}

List::Hint List::getItemShape() const {
  std::optional<int64_t> rank = findRank();
  if (!rank)
    return std::nullopt;
  Shape shape = getHint(*rank, std::nullopt);
  for (const auto &[key, store] : items.fields) {
    if (!isTensorKey(key))
      continue;
    Column column(b, store, length, getKeyType(key).getElementType(), *rank);
    for (int64_t axis : llvm::seq(*rank))
      shape[axis] =
          select(shape[axis] >= 0, shape[axis], column.getCommonSize(axis));
  }
  return shape;
}

Column List::getColumn(Type element, std::optional<int64_t> rank) const {
  auto holdsData = [&](const Tensor &store) {
    return isPresent(b, Record::open(b, store).fields.lookup(field::data));
  };
  std::optional<int64_t> chosen = chooseKey(b, items, element, rank, holdsData);
  if (!rank)
    rank = chosen ? getKeyType(*chosen).getRank() : findRank();
  b.require(rank.has_value(), "the list's items stay unranked");
  int64_t key = getTensorKey(element, rank.value_or(0));
  for (const auto &[other, store] : items.fields)
    if (other != key && isTensorKey(other))
      b.require(!holdsData(store),
                "expected the list to hold {0}, but it holds {1}",
                getKeyType(key), getKeyType(other));
  return Column(b, items.fields.lookup(key), length, element, rank.value_or(0));
}

void List::setColumn(Type element, const Column &column) {
  items.fields[getTensorKey(element, column.getRank())] = column.close();
}

void List::put(Dim index, const Tensor &item) {
  if (b.hasFailed())
    return;
  if (isRecord(item)) {
    for (const auto &[key, part] : Record::open(b, makeBox(b, item)).fields) {
      Tensor store = putInto(b, items.fields.lookup(key), length, index, part);
      items.fields[key] = store;
    }
    return;
  }
  // A size that the list was promised need not be noted for each item.
  Shape shape = getHint(item.getRank(), std::nullopt);
  for (auto [size, own] : llvm::zip_equal(shape, item.getShape()))
    if (!(size >= 0).is(true))
      size = own;
  Column column = getColumn(item.getElementType(), item.getRank());
  column.put(index, requireShape(b, item, shape));
  setColumn(item.getElementType(), column);
}

void List::append(const Tensor &item) {
  Dim index = length;
  setLength(length + 1, /*clearsData=*/false);
  put(index, item);
}

Tensor List::getVariant(Dim index) const {
  Tensor store = items.fields.lookup(field::nested);
  Tensor item = store ? takeFrom(b, store, length, index) : Tensor();
  return item ? item : Record().close(b);
}

/// `sum` where both of two values are there, and otherwise the one that is.
static Tensor addWhereBoth(Emitter &b, const Tensor &x, Scalar hasX,
                           const Tensor &y, Scalar hasY,
                           function_ref<Tensor()> sum) {
  if (!x || !y)
    return x ? x : y;
  Tensors result = branch(
      b, hasX & hasY, [&] { return Tensors{sum()}; },
      [&] {
        return branch(
            b, hasX, [&] { return Tensors{x}; }, [&] { return Tensors{y}; });
      });
  return b.hasFailed() ? b.placeholder() : result.front();
}

void List::add(const List &other) {
  requireShowing(b, length == other.length,
                 "the lists differ in length (got {0} and {1})",
                 {length, other.length});
  for (const auto &entry : other.items.fields) {
    int64_t key = entry.first;
    Tensor x = items.fields.lookup(key), y = entry.second;
    if (!b.require(!x || isTensorKey(key),
                   "the sum of lists of variants is not supported"))
      return;
    auto holdsData = [&](const Tensor &store) {
      return isPresent(b, Record::open(b, store).fields.lookup(field::data));
    };
    items.fields[key] = addWhereBoth(b, x, holdsData(x), y, holdsData(y), [&] {
      RankedTensorType type = getKeyType(key);
      Column sum(b, x, length, type.getElementType(), type.getRank());
      sum.add(Column(b, y, length, type.getElementType(), type.getRank()));
      return sum.close();
    });
  }
}

Tensor addVariants(Emitter &b, const Tensor &x, const Tensor &y) {
  Record sum = Record::open(b, x), other = Record::open(b, y);
  if (sum.fields.contains(field::length)) {
    List list(b, x);
    list.add(List(b, y));
    return list.close();
  }
  for (const auto &entry : other.fields) {
    Tensor p = sum.fields.lookup(entry.first), q = entry.second;
    if (isRecord(q)) {
      sum.fields[entry.first] = p ? addVariants(b, p, q) : q;
      continue;
    }
    sum.fields[entry.first] =
        addWhereBoth(b, p, isPresent(b, p), q, isPresent(b, q), [&] {
          Tensor left = Optional::open(b, p).value;
          Tensor right =
              requireShape(b, Optional::open(b, q).value, left.getShape());
          return elementwise(b, {left, right},
                             [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
        });
  }
  return sum.close(b);
}

/// Below a box's tensor, all fields but `data` only describe it.
static Tensor zeroFields(Emitter &b, const Tensor &x, bool isData) {
  if (!isRecord(x))
    return !isData ? x : mapField(b, x, [&](const Tensor &data) {
      return fill(b, data.getShape(), b.scalar(0, data.getElementType()));
    });
  Record record = Record::open(b, x);
  for (auto &[key, part] : record.fields)
    if (!isData || key == field::data)
      part = zeroFields(b, part, isData || isTensorKey(key));
  return record.close(b);
}

Tensor zeroVariant(Emitter &b, const Tensor &x) {
  return zeroFields(b, x, /*isData=*/false);
}

} // namespace mlird::tf
