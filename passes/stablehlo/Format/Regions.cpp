//===- Regions.cpp - A file's ops, blocks and regions ---------------------===//

#include "passes/stablehlo/Format/Regions.h"

#include "passes/stablehlo/Format/Properties.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
namespace Has = mlir::bytecode::OpEncodingMask;

namespace mlird::stablehlo::bytecode {

static constexpr unsigned maxDepth = 256;

namespace {
/// Values are numbered from the nearest isolated op. A region takes its numbers
/// when it opens, so those of its nested regions follow them all.
using Values = std::vector<Value>;

/// What the ops of one block share.
struct Place {
  Block &block;
  Values &values;
  /// The numbers that are left for this block's values.
  size_t next, end;
  bool isFunctionBody;
};

class RegionReader {
public:
  RegionReader(Entries &entries, Location file)
      : entries(entries), progress(entries.progress),
        version(entries.file.version), file(file),
        operators(entries.file.opNames.size()) {}

  void readBlock(Fields &in, Place place);

private:
  const Operator *readOperator(Fields &in);
  NamedAttrList readProperties(Fields &in, const Operator &op, uint8_t parts,
                               NamedAttrList &attributes);
  void readOp(Fields &in, Place &place);
  void readRegions(Fields &in, OperationState &state, Values &values);
  void readRegion(Fields &in, OperationState &state, Values &values);
  void define(ValueRange defined, Place &place);

  Entries &entries;
  Progress &progress;
  uint64_t version;
  Location file;
  std::vector<std::optional<Operator>> operators;
  unsigned depth = 0;
};
} // namespace

/// The order of a value's uses has no meaning for us.
static void skipUseOrders(Cursor &in, size_t numValues) {
  for (uint64_t left = numValues > 1 ? in.count() : 1; left && in.ok();
       --left) {
    if (numValues > 1)
      in.number();
    for (uint64_t uses = in.checkCount(in.flaggedNumber().first); uses; --uses)
      in.number();
  }
}

void RegionReader::define(ValueRange defined, Place &place) {
  if (progress.require(defined.size() <= place.end - place.next,
                       "a region has more values than it says"))
    for (Value value : defined)
      place.values[place.next++] = value;
}

const Operator *RegionReader::readOperator(Fields &in) {
  uint64_t index = in.number();
  auto [dialect, name] = in.pick(entries.file.opNames, index);
  if (!in.ok())
    return nullptr;
  std::optional<Operator> &known = operators[index];
  if (!known && !(known = findOperator(dialect, name)))
    progress.meetUnknown("the op " + quote((dialect + "." + name).str()));
  return known ? &*known : nullptr;
}

/// Before properties had a section, they were among the `attributes`.
NamedAttrList RegionReader::readProperties(Fields &in, const Operator &op,
                                           uint8_t parts,
                                           NamedAttrList &attributes) {
  bool isApart = parts & Has::kHasProperties;
  Fields apart(isApart ? in.pick(entries.file.properties, in.number()) : "",
               entries);
  NamedAttrList properties;
  for (StringRef name : op.properties) {
    Attribute value = attributes.erase(name);
    if (isApart)
      value = op.hasOptionalProperties ? apart.optionalAttribute()
                                       : apart.attribute();
    if (value)
      properties.append(name, value);
    else
      progress.require(op.hasOptionalProperties,
                       op.name + " lacks '" + Twine(name) + "'");
  }
  progress.require(!apart.hasMore(), op.name + " has too many properties");
  if (op.isVersioned && progress.ok())
    return convertProperties(op, std::move(properties), entries);
  return properties;
}

/// Does what the text parser does with `<{properties}>`.
static Operation *create(OperationState &state, NamedAttrList properties) {
  if (!state.name.isRegistered()) {
    if (!properties.empty())
      state.propertiesAttr = properties.getDictionary(state.getContext());
    return Operation::create(state);
  }
  for (NamedAttribute property : properties)
    state.attributes.set(property.getName(), property.getValue());
  if (failed(state.name.verifyInherentAttrs(state.attributes, [&] {
        return emitError(state.location) << state.name << ": ";
      })))
    return nullptr;
  return Operation::create(state);
}

void RegionReader::readOp(Fields &in, Place &place) {
  const Operator *op = readOperator(in);
  uint8_t parts = in.byte();
  auto location = in.attribute<LocationAttr>();
  auto dictionary =
      parts & Has::kHasAttrs ? in.attribute<DictionaryAttr>() : nullptr;
  if (!progress.require(!(parts & Has::kHasSuccessors), "an op branches") ||
      !progress.spend(dictionary ? 8 * dictionary.size() : 0))
    return;

  StringRef name = op->name;
  if (place.isFunctionBody && name == "stablehlo.return")
    name = "func.return";
  OperationState state(isa<UnknownLoc>(location) ? file : Location(location),
                       name);
  if (dictionary)
    state.attributes = dictionary;
  NamedAttrList properties = readProperties(in, *op, parts, state.attributes);
  if (parts & Has::kHasResults)
    state.types = in.types();
  if (parts & Has::kHasOperands)
    state.operands =
        in.list([&] { return in.pick(place.values, in.number()); });
  progress.require(!llvm::is_contained(state.operands, Value()),
                   "a value is used before it is defined");
  if (parts & Has::kHasUseListOrders)
    skipUseOrders(in, state.types.size());
  if (parts & Has::kHasInlineRegions)
    readRegions(in, state, place.values);
  if (!progress.ok())
    return;

  // These join VHLO's types to those of Shardy's ops, and now both are one.
  if (name == UnrealizedConversionCastOp::getOperationName()) {
    progress.require(
        llvm::equal(ValueRange(state.operands).getTypes(), state.types),
        "a cast changes a type");
    return define(state.operands, place);
  }
  Operation *created = create(state, std::move(properties));
  progress.require(created, "an op is malformed");
  if (!created)
    return;
  place.block.push_back(created);
  define(created->getResults(), place);
}

void RegionReader::readRegions(Fields &in, OperationState &state,
                               Values &values) {
  llvm::SaveAndRestore nested(depth, depth + 1);
  progress.require(depth <= maxDepth, "regions nest too deeply");
  auto [count, isIsolated] = in.flaggedNumber();
  std::optional<Fields> section;
  if (isIsolated && version >= RegionSections)
    section.emplace(in.section().second, entries);
  Fields &source = section ? *section : in;
  Values own;
  for (uint64_t left = source.checkCount(count); left && in.ok(); --left)
    readRegion(source, state, isIsolated ? own : values);
}

void RegionReader::readRegion(Fields &in, OperationState &state,
                              Values &values) {
  Region *region = state.addRegion();
  uint64_t numBlocks = in.number();
  if (numBlocks == 0 ||
      !progress.require(numBlocks == 1, "a region has several blocks"))
    return;
  size_t start = values.size();
  uint64_t numValues = in.count();
  if (!progress.spend(8 * numValues))
    return;
  values.resize(start + numValues);
  readBlock(in, {region->emplaceBlock(), values, start, values.size(),
                 state.name.getStringRef() == "func.func"});
  values.resize(start);
}

void RegionReader::readBlock(Fields &in, Place place) {
  auto [numOps, hasArguments] = in.flaggedNumber();
  for (uint64_t left = hasArguments ? in.count() : 0; left; --left) {
    auto [index, hasLocation] = version >= OptionalLocations
                                    ? in.flaggedNumber()
                                    : std::pair(in.number(), true);
    Type type = entries.getType(index);
    LocationAttr location = hasLocation ? in.attribute<LocationAttr>()
                                        : UnknownLoc::get(entries.context);
    if (!in.ok())
      return;
    place.block.addArgument(type, location);
  }
  define(place.block.getArguments(), place);
  if (hasArguments && version >= UseOrders && in.byte())
    skipUseOrders(in, place.block.getNumArguments());
  for (uint64_t left = numOps; left && in.ok(); --left)
    readOp(in, place);
}

OwningOpRef<ModuleOp> readModule(Entries &entries, Location file) {
  Fields in(entries.file.ir, entries);
  Block top;
  Values none;
  RegionReader(entries, file).readBlock(in, {top, none, 0, 0, false});
  if (!entries.progress.require(llvm::hasSingleElement(top) &&
                                    isa<ModuleOp>(top.front()),
                                "it does not hold one module"))
    return nullptr;
  auto module = cast<ModuleOp>(top.front());
  module->remove();
  return module;
}

} // namespace mlird::stablehlo::bytecode
