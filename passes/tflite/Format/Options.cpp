//===- Options.cpp - Options as tables and as attributes ------------------===//

#include "passes/tflite/Format/Options.h"

#include "passes/tflite/Format/Tensors.h"
#include "passes/tflite/IR/Ops.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mlird::tflite::file {

static Attribute getOpaque(StringRef text, MLIRContext *context) {
  return OpaqueAttr::get(StringAttr::get(context, "tfl"), text,
                         NoneType::get(context));
}

static Attribute getChoice(const Field &field, size_t index,
                           MLIRContext *context) {
  if (field.kind == Field::OpaqueChoice)
    return getOpaque(field.cases[index], context);
  return StringAttr::get(context, field.cases[index]);
}

namespace {
/// Verifies each field as it reads it.
struct FieldReader {
  const flatbuffers::Table *table;
  flatbuffers::Verifier &verifier;
  bool isDamaged = false;

  /// Without a table the runtime takes zeros, not the defaults.
  template <typename T>
  T read(uint16_t slot, T defaultValue) {
    isDamaged |= table && !table->VerifyField<T>(verifier, slot, sizeof(T));
    return table && !isDamaged ? table->GetField<T>(slot, defaultValue) : 0;
  }

  SmallVector<int64_t> readList(uint16_t slot) {
    isDamaged |= table && !table->VerifyOffset(verifier, slot);
    if (!table || isDamaged)
      return {};
    const auto *list =
        table->GetPointer<const flatbuffers::Vector<int32_t> *>(slot);
    isDamaged = !verifier.VerifyVector(list);
    return llvm::to_vector_of<int64_t>(items(isDamaged ? nullptr : list));
  }

  StringRef readString(uint16_t slot) {
    isDamaged |= table && !table->VerifyOffset(verifier, slot);
    if (!table || isDamaged)
      return {};
    const auto *text = table->GetPointer<const flatbuffers::String *>(slot);
    isDamaged = !verifier.VerifyString(text);
    return bytesOf(isDamaged ? nullptr : text);
  }
};
} // namespace

/// Null for a field that the IR leaves out.
static FailureOr<Attribute> readField(FieldReader &reader, uint16_t slot,
                                      const Field &field, TypeRange results,
                                      Builder builder) {
  auto readByte = [&] {
    return reader.read<uint8_t>(slot, field.defaultValue);
  };
  switch (field.kind) {
  case Field::Bool:
  case Field::Byte: {
    uint8_t value = field.kind == Field::Bool ? readByte() != 0 : readByte();
    if (field.name.starts_with("mlird.") && value == field.defaultValue)
      return Attribute();
    return field.kind == Field::Bool ? Attribute(builder.getBoolAttr(value))
                                     : builder.getI32IntegerAttr(value);
  }
  case Field::Int:
    return builder.getI32IntegerAttr(
        reader.read<int32_t>(slot, field.defaultValue));
  case Field::Long:
    return builder.getI64IntegerAttr(reader.read<int64_t>(slot, 0));
  case Field::Float:
    return builder.getF32FloatAttr(reader.read<float>(slot, 0));
  case Field::IntList:
    return builder.getI64ArrayAttr(reader.readList(slot));
  case Field::String:
    return builder.getStringAttr(reader.readString(slot));
  case Field::Choice:
  case Field::OpaqueChoice:
    if (uint8_t index = readByte(); index < field.cases.size())
      return getChoice(field, index, builder.getContext());
    return failure();
  case Field::ResultElement:
    if (getElementCode(results.back()) != int8_t(readByte()))
      return failure();
    return Attribute();
  case Field::Unused:
    return Attribute();
  }
  return failure();
}

LogicalResult readOptions(const schema::Operator &source,
                          const OperatorInfo &info, TypeRange results,
                          flatbuffers::Verifier &verifier, Location location,
                          NamedAttrList &options) {
  const auto *table =
      reinterpret_cast<const flatbuffers::Table *>(source.options());
  // The runtime ignores a table of another kind.
  bool isOwn = source.options_kind() == info.optionsKind;
  if (table &&
      failed(checkKnownFields(table, slotOf(isOwn ? info.fields.size() : 0) - 2,
                              "the options of " + info.name.upper(), location)))
    return failure();

  FieldReader reader{isOwn ? table : nullptr, verifier};
  for (auto [index, field] : llvm::enumerate(info.fields)) {
    FailureOr<Attribute> value = readField(
        reader, slotOf(index), field, results, Builder(location.getContext()));
    if (reader.isDamaged)
      return emitError(location)
             << "the options of " << info.name.upper() << " are damaged";
    if (failed(value))
      return refuse(location, "this value for " + field.name + " of " +
                                  info.name.upper());
    if (*value)
      options.set(field.name, *value);
  }
  return success();
}

static std::optional<int64_t> getInteger(Attribute value, unsigned bits) {
  auto integer = dyn_cast<IntegerAttr>(value);
  if (!integer || !integer.getValue().isSignedIntN(bits) ||
      isa<BoolAttr>(value))
    return std::nullopt;
  return integer.getValue().getSExtValue();
}

/// Adds a field to a table that has been started. A list or a string has to be
/// written before that.
using FieldWriter = std::function<void(uint16_t slot)>;

/// Null if `value` is of the wrong kind.
static FieldWriter prepareField(const Field &field, Attribute value,
                                flatbuffers::FlatBufferBuilder &builder) {
  auto scalar = [&]<typename T>(T number) -> FieldWriter {
    return [&builder, &field, number](uint16_t slot) {
      builder.AddElement<T>(slot, number, T(field.defaultValue));
    };
  };
  switch (field.kind) {
  case Field::Bool:
    if (auto flag = dyn_cast<BoolAttr>(value))
      return scalar(uint8_t(flag.getValue()));
    return nullptr;
  case Field::Byte:
  case Field::ResultElement:
    if (std::optional<int64_t> number = getInteger(value, 9); number >= 0)
      return scalar(uint8_t(number.value_or(0)));
    return nullptr;
  case Field::Int:
    if (std::optional<int64_t> number = getInteger(value, 32))
      return scalar(int32_t(*number));
    return nullptr;
  case Field::Long:
    if (std::optional<int64_t> number = getInteger(value, 64))
      return scalar(*number);
    return nullptr;
  case Field::Float:
    if (auto number = dyn_cast<FloatAttr>(value))
      return scalar(float(number.getValueAsDouble()));
    return nullptr;
  case Field::IntList: {
    auto list = dyn_cast<ArrayAttr>(value);
    if (!list)
      return nullptr;
    std::vector<int32_t> numbers;
    for (Attribute element : list) {
      std::optional<int64_t> number = getInteger(element, 32);
      if (!number)
        return nullptr;
      numbers.push_back(int32_t(*number));
    }
    return [&builder, offset = builder.CreateVector(numbers)](uint16_t slot) {
      builder.AddOffset(slot, offset);
    };
  }
  case Field::String:
    if (auto text = dyn_cast<StringAttr>(value))
      return [&builder, offset = builder.CreateString(text.str())](
                 uint16_t slot) { builder.AddOffset(slot, offset); };
    return nullptr;
  case Field::Choice:
  case Field::OpaqueChoice:
    for (size_t index = 0; index < field.cases.size(); ++index)
      if (value == getChoice(field, index, value.getContext()))
        return scalar(uint8_t(index));
    return nullptr;
  case Field::Unused:
    return nullptr;
  }
  return nullptr;
}

static LogicalResult checkKnownOptions(Operation *op,
                                       const OperatorInfo &info) {
  NamedAttrList options(
      dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute()));
  // A dialect's name or an underscore marks a note that has no effect.
  for (NamedAttribute attribute : op->getAttrs())
    if (StringRef name = attribute.getName();
        !name.contains('.') && !name.starts_with("_"))
      options.push_back(attribute);
  for (NamedAttribute option : options) {
    StringRef name = option.getName();
    bool isKnown =
        llvm::any_of(info.fields,
                     [&](const Field &field) { return field.name == name; }) ||
        (info.name == "quantize" && name == "qtype") ||
        (info.name == "custom" &&
         (name == "custom_code" || name == "custom_option")) ||
        (info.name.ends_with("lstm") &&
         llvm::is_contained(lstmIntermediates, name));
    if (!isKnown)
      return op->emitOpError() << "has an option '" << name
                               << "' that a .tflite file cannot hold";
  }
  return success();
}

FailureOr<flatbuffers::Offset<schema::Opaque>>
writeOptions(Operation *op, const OperatorInfo &info,
             flatbuffers::FlatBufferBuilder &builder) {
  if (failed(checkKnownOptions(op, info)))
    return failure();
  SmallVector<std::pair<uint16_t, FieldWriter>, 8> writers;
  for (auto [index, field] : llvm::enumerate(info.fields)) {
    Attribute value = getOption(op, field.name);
    if (field.kind == Field::ResultElement)
      value = Builder(op).getI32IntegerAttr(
          getElementCode(op->getResults().back().getType()).value_or(-1));
    if (!value && (field.isOptional || field.kind == Field::Unused))
      continue;
    FieldWriter writer = value ? prepareField(field, value, builder) : nullptr;
    if (!writer)
      return op->emitOpError() << "needs a valid '" << field.name << "'";
    writers.emplace_back(slotOf(index), std::move(writer));
  }
  if (info.fields.empty() || (info.name == "reshape" && writers.empty()))
    return flatbuffers::Offset<schema::Opaque>();
  flatbuffers::uoffset_t start = builder.StartTable();
  for (auto &[slot, writer] : writers)
    writer(slot);
  return flatbuffers::Offset<schema::Opaque>(builder.EndTable(start));
}

} // namespace mlird::tflite::file
