//===- Carrier.cpp - Bundles where paths meet -----------------------------===//

#include "passes/lowering/Builders/Carrier.h"

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Optional.h"
#include "passes/lowering/Builders/Record.h"
#include "passes/lowering/Builders/Sequence.h"
#include "passes/lowering/Builders/Stacks.h"

using namespace mlir;

namespace mlird::lowering {

Carrier::Slot::Slot(Emitter &b, const Tensor &x)
    : fixed(isBundle(x) ? x : Tensor()),
      mayBeAbsent(getBundleKind(x) == Bundle::Kind::Optional) {
  b.require(static_cast<bool>(x), "a value that paths share is omitted");
  Tensor value = mayBeAbsent ? Optional::open(b, x).value : x;
  if (isRecord(x)) {
    form = Form::Record;
    for (const auto &[key, field] : Record::open(b, x).fields) {
      keys.push_back(key);
      fields.emplace_back(b, field);
    }
  } else if (isSequence(value)) {
    Sequence sequence(b, value);
    form = sequence.getItems() ? Form::Listed : Form::Packed;
    types = sequence.getItemTypes();
  } else if (value) {
    form = Form::Plain;
    types = {getItemType(value)};
  }
}

/// Items stay listed while their number and ranks agree.
bool Carrier::Slot::widenSequence(Emitter &b, const Slot &other) {
  if (form == Form::Listed && other.form == Form::Listed &&
      llvm::equal(types, other.types,
                  [](auto x, auto y) { return x.getRank() == y.getRank(); }))
    return false;
  RankedTensorType common = types.empty() ? other.types.front() : types.front();
  for (RankedTensorType type :
       llvm::concat<const RankedTensorType>(std::as_const(types), other.types))
    common = joinItemTypes(b, common, type);
  if (form == Form::Packed && common == types.front())
    return false;
  form = Form::Packed;
  types = {common};
  return true;
}

static Tensor makeMissingField(Emitter &b, bool holdsRecord) {
  return holdsRecord ? Record().close(b) : Optional::makeAbsent(b);
}

/// A value of the record `x` for each of `fields`.
Tensors Carrier::Slot::getFields(Emitter &b, const Tensor &x) const {
  Record record = Record::open(b, x);
  Tensors values;
  for (auto [key, slot] : llvm::zip_equal(keys, fields)) {
    Tensor field = record.fields.lookup(key);
    values.push_back(field ? field
                           : makeMissingField(b, slot.form == Form::Record));
  }
  return values;
}

bool Carrier::Slot::admitFields(Emitter &b, const Tensor &x) {
  if (!b.require(form == Form::Record && isRecord(x),
                 "a value is a list or an optional on only one path"))
    return false;
  bool changed = static_cast<bool>(std::exchange(fixed, {}));
  for (const auto &[key, field] : Record::open(b, x).fields) {
    if (llvm::is_contained(keys, key))
      continue;
    keys.push_back(key);
    fields.emplace_back(b, makeMissingField(b, isRecord(field)));
    changed = true;
  }
  Tensors values = getFields(b, x);
  for (auto [slot, value] : llvm::zip_equal(fields, values))
    changed |= slot.admit(b, value);
  return changed;
}

bool Carrier::Slot::admit(Emitter &b, const Tensor &x) {
  if (fixed && fixed.getValue() == x.getValue())
    return false;
  if (form == Form::Record || isRecord(x))
    return admitFields(b, x);
  Slot other(b, x);
  bool changed = fixed || (other.mayBeAbsent && !mayBeAbsent);
  fixed = {};
  mayBeAbsent |= other.mayBeAbsent;
  if (other.form == Form::Nothing)
    return changed;
  if (form == Form::Nothing) {
    form = other.form;
    types = other.types;
    return true;
  }
  if (!b.require((form == Form::Plain) == (other.form == Form::Plain),
                 "a value is a tensor on one path and a sequence on another"))
    return changed;
  return (form != Form::Plain && widenSequence(b, other)) || changed;
}

/// The parts for a value that is absent.
Tensors Carrier::Slot::makeStandIns(Emitter &b) const {
  if (form == Form::Packed)
    return PackedSequence(b, types.front(), 0, 0).getParts();
  return llvm::map_to_vector<1>(types, [&](RankedTensorType type) {
    return uninitialized(b, getLeastShape(type), type.getElementType());
  });
}

Tensors Carrier::Slot::takeApart(Emitter &b, const Tensor &x) const {
  if (fixed)
    return {};
  Tensors parts;
  if (form == Form::Record) {
    Tensors values = getFields(b, x);
    for (auto [slot, value] : llvm::zip_equal(fields, values))
      parts.append(slot.takeApart(b, value));
    return parts;
  }
  Tensor value = x;
  if (mayBeAbsent) {
    Optional optional = Optional::open(b, x);
    parts.push_back(optional.isPresent);
    value = optional.value;
  }
  if (!value)
    parts.append(makeStandIns(b));
  else if (form == Form::Plain)
    parts.push_back(value);
  else if (form == Form::Listed)
    parts.append(Sequence(b, value).getItems().value_or(Tensors()));
  else
    parts.append(Sequence(b, value).pack(types.front()).getParts());
  return parts;
}

/// Consumes its own from the front of `parts`.
Tensor Carrier::Slot::putTogether(Emitter &b, ArrayRef<Tensor> &parts) const {
  if (fixed)
    return fixed;
  if (form == Form::Record) {
    Record record;
    for (auto [key, slot] : llvm::zip_equal(keys, fields))
      record.fields[key] = slot.putTogether(b, parts);
    return record.close(b);
  }
  Tensor isPresent = mayBeAbsent ? parts.consume_front() : Tensor();
  ArrayRef<Tensor> own = parts.take_front(
      form == Form::Packed ? PackedSequence::partCount : types.size());
  parts = parts.drop_front(own.size());
  Tensor value;
  if (form == Form::Plain)
    value = own.front();
  else if (form == Form::Listed)
    value = Sequence::fromItems(b, own);
  else if (form == Form::Packed)
    value = PackedSequence(b, types.front(), own).close();
  return mayBeAbsent ? Optional{isPresent, value}.close(b) : value;
}

Carrier::Carrier(Emitter &b, ArrayRef<Tensor> values) {
  for (const Tensor &x : values)
    slots.emplace_back(b, x);
}

bool Carrier::admit(Emitter &b, ArrayRef<Tensor> values) {
  if (!b.require(slots.size() == values.size(),
                 "one path has {0} values, and another {1}", slots.size(),
                 values.size()))
    return false;
  bool changed = false;
  for (auto [slot, x] : llvm::zip_equal(slots, values))
    changed |= slot.admit(b, x);
  return changed;
}

Tensors Carrier::takeApart(Emitter &b, ArrayRef<Tensor> values) const {
  Tensors parts;
  for (auto [slot, x] : llvm::zip(slots, values))
    if (!b.hasFailed())
      parts.append(slot.takeApart(b, x));
  return parts;
}

Tensors Carrier::putTogether(Emitter &b, ArrayRef<Tensor> parts) const {
  return llvm::map_to_vector<1>(slots, [&](const Slot &slot) {
    return b.hasFailed() ? b.placeholder() : slot.putTogether(b, parts);
  });
}

bool keepIf(Emitter &b, function_ref<bool()> build) {
  Block scratch;
  {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToEnd(&scratch);
    if (!build())
      return false;
  }
  b.getInsertionBlock()->getOperations().splice(b.getInsertionPoint(),
                                                scratch.getOperations());
  return true;
}

/// Starts over each time that the body gives what the layout cannot hold.
Tensors loopWithBundles(Emitter &b, ArrayRef<Tensor> initial,
                        function_ref<Scalar(ArrayRef<Tensor>)> condition,
                        function_ref<Tensors(ArrayRef<Tensor>)> body) {
  Carrier wider(b, initial);
  Tensors results;
  auto build = [&] {
    const Carrier carrier = wider;
    bool fits = true;
    Tensors last = loop(
        b, carrier.takeApart(b, initial),
        [&](ArrayRef<Tensor> parts) {
          return condition(carrier.putTogether(b, parts));
        },
        [&](ArrayRef<Tensor> parts) {
          Tensors next = body(carrier.putTogether(b, parts));
          fits &= !wider.admit(b, next);
          return fits ? carrier.takeApart(b, next) : Tensors(parts);
        });
    results = carrier.putTogether(b, last);
    return fits || b.hasFailed();
  };
  while (!keepIf(b, build)) {
  }
  return results;
}

} // namespace mlird::lowering
