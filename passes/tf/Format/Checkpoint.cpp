//===- Checkpoint.cpp - The tensors in a SavedModel's variables/ ----------===//

#include "passes/tf/Format/Checkpoint.h"

#include "passes/tf/Format/Checksum.h"
#include "passes/tf/Format/SortedTable.h"
#include "passes/tf/Format/Types.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mlird::tf::importer {

static constexpr StringLiteral indexName = "variables/variables.index";
static constexpr StringLiteral copyAgain = "; copy the whole folder again";
/// A shard's name has five digits for it.
static constexpr int64_t maxShards = 99'999;
/// How much is read for checksums before its memory is given back.
static constexpr int64_t maxResidentBytes = 8 << 20;

static void decode(WireReader &wire, const Field &field, Extent &extent) {
  decodeFields(wire, field, at(1, extent.start), at(2, extent.length));
}

std::optional<Checkpoint> Checkpoint::open(const Folder &folder) {
  Checkpoint checkpoint(folder);
  if (failed(checkpoint.readIndex()) || failed(checkpoint.readShards()))
    return std::nullopt;
  return checkpoint;
}

LogicalResult Checkpoint::readIndex() {
  std::optional<StringRef> file = folder.readIfPresent(indexName);
  if (failed(folder.checkIsThere(indexName, file)))
    return failure();
  auto fail = [&](StringRef problem) {
    return folder.emitError(indexName) << "the file " << problem << copyAgain;
  };
  llvm::Expected<SortedTable> table = readSortedTable(*file);
  if (!table)
    return fail(toString(table.takeError()));

  WireReader wire(*file);
  int64_t isBigEndian = 0;
  for (const auto &[key, bytes] : *table) {
    Field value = {0, protobuf::WireType::Bytes, bytes};
    if (key.empty()) {
      decodeFields(wire, value, at(1, shardCount), at(2, isBigEndian));
      continue;
    }
    Entry &entry = entries[key];
    auto setChecksum = [&](const Field &field) {
      entry.checksum = wire.readFixed32(field);
    };
    auto addSlice = [&](const Field &field) {
      decodeFields(wire, field, at(1, entry.slices.emplace_back()));
    };
    decodeFields(wire, value, at(1, entry.type), at(2, entry.shape),
                 at(3, entry.shard), at(4, entry.offset), at(5, entry.size),
                 at(6, setChecksum), at(7, addSlice));
  }
  if (!wire.getError().empty())
    return fail(wire.getError());
  if (shardCount < 1 || shardCount > maxShards)
    return fail("is damaged: it does not say how many shards there are");
  if (isBigEndian)
    return folder.emitError(indexName)
           << "the variables were saved on a big-endian machine; save the "
              "model on a little-endian one";
  return success();
}

std::string Checkpoint::getShardName(int64_t shard) const {
  return llvm::formatv("variables/variables.data-{0,0+5}-of-{1,0+5}", shard,
                       shardCount);
}

InFlightDiagnostic Checkpoint::emitDamage(StringRef key) const {
  return folder.emitError(indexName)
         << "the entry of tensor '" << key << "' is damaged" << copyAgain;
}

/// The name of the tensor that a key is for, or for a slice of.
static StringRef getTensorName(StringRef key) {
  return key.ltrim('\0').split('\0').first;
}

LogicalResult Checkpoint::readShards() {
  // The client learns of all that are missing at once.
  std::vector<std::optional<StringRef>> contents;
  for (int64_t shard = 0; shard < shardCount; ++shard)
    contents.push_back(folder.readIfPresent(getShardName(shard)));
  for (auto [shard, content] : llvm::enumerate(contents)) {
    if (failed(folder.checkIsThere(getShardName(shard), content)))
      return failure();
    shards.push_back(*content);
  }

  std::vector<uint64_t> used(shardCount);
  for (const auto &[key, entry] : entries) {
    if (entry.shard < 0 || entry.shard >= shardCount || entry.offset < 0 ||
        entry.size < 0 || !countElements(entry.shape))
      return emitDamage(getTensorName(key));
    uint64_t size = shards[entry.shard].size();
    if (uint64_t end = uint64_t(entry.offset) + entry.size; end > size)
      return folder.emitError(getShardName(entry.shard))
             << "the file is truncated: it has " << size
             << " bytes, but tensor '" << getTensorName(key)
             << "' ends at byte " << end << copyAgain;
  }
  // With tensors that overlap, a small file could stand for a huge one.
  for (const auto &[key, entry] : entries)
    if ((used[entry.shard] += entry.size) > shards[entry.shard].size())
      return emitDamage(getTensorName(key));
  return success();
}

StringRef Checkpoint::getBytes(const Entry &entry) const {
  return shards[entry.shard].substr(entry.offset, entry.size);
}

LogicalResult Checkpoint::verify(StringRef key, Entry &entry,
                                 ArrayRef<StringRef> pieces) {
  if (std::exchange(entry.isVerified, true))
    return success();
  if ((residentBytes += entry.size) > maxResidentBytes) {
    folder.releasePages(indexName);
    residentBytes = entry.size;
  }
  if (!matchesChecksum(pieces, entry.checksum))
    return folder.emitError(getShardName(entry.shard))
           << "the data of tensor '" << getTensorName(key)
           << "' has a wrong checksum, so the file is damaged or belongs to "
              "another model"
           << copyAgain;
  return success();
}

LogicalResult Checkpoint::verifyRest() {
  for (auto &[key, entry] : entries) {
    if (entry.isVerified || !entry.slices.empty())
      continue;
    if (entry.type == String
            ? !readStrings(key, entry)
            : getStorageType(folder.getContext(), entry.type) &&
                  failed(verify(key, entry, getBytes(entry))))
      return failure();
  }
  return success();
}

std::optional<StringRef> Checkpoint::readNumbers(StringRef key, Entry &entry,
                                                 const Shape &shape,
                                                 size_t width) {
  if (*countElements(shape) * width != uint64_t(entry.size)) {
    emitDamage(key);
    return std::nullopt;
  }
  if (failed(verify(key, entry, getBytes(entry))))
    return std::nullopt;
  return getBytes(entry);
}

/// The lengths come first, as varints, and then a checksum of their own. The
/// entry's checksum takes them as numbers of 32 bits.
ElementsAttr Checkpoint::readStrings(StringRef key, Entry &entry) {
  StringRef rest = getBytes(entry);
  std::vector<uint32_t> lengths;
  for (int64_t left = *countElements(entry.shape); left > 0; --left) {
    std::optional<uint64_t> length = protobuf::consumeVarint(rest);
    if (!length)
      break;
    lengths.push_back(*length);
  }
  StringRef lengthBytes(reinterpret_cast<const char *>(lengths.data()),
                        lengths.size() * sizeof(uint32_t));
  if (failed(verify(key, entry, {lengthBytes, rest})))
    return {};
  if (std::ssize(lengths) != countElements(entry.shape)) {
    emitDamage(getTensorName(key));
    return {};
  }
  SmallVector<StringRef> strings;
  rest = rest.substr(sizeof(uint32_t));
  for (uint32_t length : lengths) {
    strings.push_back(rest.take_front(length));
    rest = rest.substr(length);
  }
  return DenseStringElementsAttr::get(
      getTensorType(entry.shape, getElementType(folder.getContext(), String)),
      strings);
}

std::optional<AsmResourceBlob> Checkpoint::assemble(StringRef key, Entry &entry,
                                                    const Slice &wanted,
                                                    Type storage) {
  size_t width = getElementBytes(storage);
  int64_t count = *countElements(getShape(wanted)), found = 0;
  std::vector<std::pair<Slice, StringRef>> pieces;
  bool isWhole = entry.slices.empty();
  Slice all(wanted.size());
  llvm::SmallPtrSet<Entry *, 8> seen;
  for (const Slice &saved :
       isWhole ? ArrayRef<Slice>(all) : ArrayRef(entry.slices)) {
    std::optional<Slice> piece = fitSlice(saved, entry.shape);
    auto source = entries.find(isWhole ? key.str() : getSliceKey(key, saved));
    if (!piece || source == entries.end() ||
        !seen.insert(&source->second).second) {
      emitDamage(key);
      return std::nullopt;
    }
    int64_t shared = *countElements(getShape(intersect(*piece, wanted)));
    if (shared == 0)
      continue;
    std::optional<StringRef> bytes =
        readNumbers(key, source->second, getShape(*piece), width);
    if (!bytes)
      return std::nullopt;
    if (shared == count && bytes->size() == count * width)
      return borrow(*bytes, storage);
    found += shared;
    pieces.emplace_back(*piece, *bytes);
  }

  if (found == count) {
    AsmResourceBlob blob = HeapAsmResourceBlob::allocate(count * width, width);
    std::vector<bool> isFilled(count);
    for (const auto &[piece, bytes] : pieces)
      forEachSharedRun(piece, wanted, [&](int64_t from, int64_t to, int64_t n) {
        std::memcpy(&blob.getMutableData()[to * width],
                    bytes.data() + from * width, n * width);
        std::fill_n(isFilled.begin() + to, n, true);
      });
    if (!llvm::is_contained(isFilled, false))
      return blob;
  }
  folder.emitError(indexName) << "the slices of tensor '" << key
                              << "' overlap or leave a gap" << copyAgain;
  return std::nullopt;
}

ElementsAttr Checkpoint::read(StringRef key, StringRef slice,
                              TensorImporter &tensors) {
  auto found = entries.find(key);
  if (found == entries.end()) {
    folder.emitError(indexName)
        << "the checkpoint has no tensor '" << key
        << "', so it belongs to another model" << copyAgain;
    return {};
  }
  Entry &entry = found->second;
  if (entry.type == String && entry.slices.empty() && slice.empty())
    return readStrings(key, entry);
  Type storage = getStorageType(folder.getContext(), entry.type);
  if (!storage) {
    folder.emitError(indexName)
        << "variable '" << key << "' holds "
        << getElementType(folder.getContext(), entry.type)
        << ", which is not supported; keep it out of the signatures";
    return {};
  }

  std::optional<Slice> wanted = slice.empty() ? Slice(entry.shape.sizes.size())
                                              : parseSlice(slice, entry.shape);
  if (!wanted || !(wanted = fitSlice(*wanted, entry.shape))) {
    folder.emitError(indexName)
        << "tensor '" << key << "' has no slice '" << slice
        << "', so it belongs to another model" << copyAgain;
    return {};
  }
  std::optional<AsmResourceBlob> blob = assemble(key, entry, *wanted, storage);
  if (!blob)
    return {};
  return tensors.makeAttribute(
      RankedTensorType::get(getShape(*wanted).sizes, storage),
      *std::move(blob));
}

} // namespace mlird::tf::importer
