//===- Bytecode.cpp - The container of MLIR bytecode ----------------------===//

#include "passes/stablehlo/Format/Bytecode.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/ADT/bit.h"

#include <array>

using namespace mlird::stablehlo::bytecode;
using llvm::StringRef;
using llvm::Twine;
namespace Section = mlir::bytecode::Section;

bool Progress::require(bool condition, const Twine &damage) {
  if (!condition && ok())
    problem = {damage.str(), /*isUnknown=*/false};
  return ok();
}

void Progress::meetUnknown(const Twine &thing) {
  if (ok())
    problem = {thing.str(), /*isUnknown=*/true};
}

bool Progress::spend(uint64_t amount) {
  if (require(amount <= allowance, "it expands to far more than its size"))
    allowance -= amount;
  return ok();
}

StringRef Cursor::take(uint64_t size) {
  if (!progress.require(size <= bytes.size(), "a part of it ends early"))
    return {};
  StringRef taken = bytes.take_front(size);
  bytes = bytes.drop_front(size);
  return taken;
}

StringRef Cursor::terminatedString() {
  StringRef string = take(bytes.find('\0'));
  byte();
  return string;
}

uint8_t Cursor::byte() {
  StringRef taken = take(1);
  return ok() ? taken.front() : 0;
}

/// The trailing zeros of the first byte count the bytes that follow.
uint64_t Cursor::number() {
  uint8_t first = byte();
  int more = llvm::countr_zero(first);
  uint64_t rest = 0;
  for (uint8_t next : llvm::reverse(take(more).bytes()))
    rest = rest << 8 | next;
  return first == 0 ? rest : rest << (7 - more) | first >> (more + 1);
}

int64_t Cursor::signedNumber() {
  auto [half, isNegative] = flaggedNumber();
  return static_cast<int64_t>(isNegative ? ~half : half);
}

std::pair<uint64_t, bool> Cursor::flaggedNumber() {
  uint64_t both = number();
  return {both >> 1, both & 1};
}

uint64_t Cursor::checkCount(uint64_t count) {
  return progress.require(count <= bytes.size(), "a list ends early") ? count
                                                                      : 0;
}

llvm::SmallVector<int64_t> Cursor::signedNumbers() {
  return list([&] { return signedNumber(); });
}

std::pair<uint8_t, StringRef> Cursor::section() {
  constexpr uint8_t isAligned = 0x80;
  uint8_t id = byte();
  uint64_t size = number();
  if (id & isAligned) {
    number();
    // Only resources are aligned, and no op that we know refers to one. So it
    // does no harm if the content too begins with this byte.
    size_t padding = bytes.find_first_not_of(
        static_cast<char>(mlir::bytecode::kAlignmentByte));
    take(std::min(padding, bytes.size()));
  }
  return {id & ~isAligned, take(size)};
}

/// The sizes come first, in reverse order, and count a terminator.
static std::vector<StringRef> readStrings(Cursor in) {
  auto sizes = in.list([&] { return in.number(); });
  std::vector<StringRef> strings;
  for (uint64_t size : llvm::reverse(sizes)) {
    strings.push_back(in.take(size - 1));
    in.byte();
  }
  return strings;
}

/// Op names and entries come in runs of one dialect, to the end of a section.
static void readRuns(Cursor &in, const std::vector<StringRef> &dialects,
                     llvm::function_ref<void(StringRef dialect)> readItem) {
  while (in.hasMore()) {
    StringRef dialect = in.pick(dialects, in.number());
    for (uint64_t left = in.count(); left && in.ok(); --left)
      readItem(dialect);
  }
}

/// Also reads the names of ops.
static std::vector<StringRef> readDialects(Cursor in, Container &file) {
  std::vector<StringRef> dialects;
  for (uint64_t left = in.count(); left && in.ok(); --left) {
    auto [name, hasVersion] = file.version >= DialectVersions
                                  ? in.flaggedNumber()
                                  : std::pair(in.number(), false);
    dialects.push_back(in.pick(file.strings, name));
    if (hasVersion)
      in.section();
  }
  if (file.version >= OptionalLocations)
    in.number(); // Of op names.
  readRuns(in, dialects, [&](StringRef dialect) {
    uint64_t name =
        file.version >= Properties ? in.flaggedNumber().first : in.number();
    file.opNames.push_back({dialect, in.pick(file.strings, name)});
  });
  return dialects;
}

static void readEntries(Cursor sizes, Cursor data,
                        const std::vector<StringRef> &dialects,
                        Container &file) {
  uint64_t numAttributes = sizes.count();
  sizes.count(); // Of types.
  readRuns(sizes, dialects, [&](StringRef dialect) {
    auto [size, isEncoded] = sizes.flaggedNumber();
    (file.attributes.size() < numAttributes ? file.attributes : file.types)
        .push_back({dialect, data.take(size), !isEncoded});
  });
}

Container::Container(StringRef file, Progress &progress) : size(file.size()) {
  Cursor in(file, progress);
  progress.require(in.take(4) == "ML\xefR", "it is not MLIR bytecode");
  version = in.number();
  producer = in.terminatedString();
  if (version > Newest)
    progress.meetUnknown("version " + Twine(version) + " of MLIR's bytecode");

  std::array<StringRef, Section::kNumSections> sections;
  while (in.hasMore()) {
    auto [id, content] = in.section();
    if (progress.require(id < sections.size() && !sections[id].data(),
                         "a section is unknown or repeats"))
      sections[id] = content;
  }
  auto open = [&](Section::ID id) { return Cursor(sections[id], progress); };
  strings = readStrings(open(Section::kString));
  readEntries(open(Section::kAttrTypeOffset), open(Section::kAttrType),
              readDialects(open(Section::kDialect), *this), *this);
  if (Cursor lists = open(Section::kProperties); lists.hasMore())
    llvm::append_range(properties, lists.list([&] { return lists.blob(); }));
  ir = sections[Section::kIR];
}
