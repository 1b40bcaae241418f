//===- Slices.cpp - The parts of a tensor that are saved apart ------------===//

#include "passes/tf/Format/Slices.h"

#include "passes/tf/Format/Types.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

using llvm::StringRef;

namespace mlird::tf::importer {

std::optional<Slice> parseSlice(StringRef text, const Shape &whole) {
  for (int64_t size : whole.sizes)
    if (!text.consume_front(std::to_string(size) + " "))
      return std::nullopt;
  Slice slice;
  for (StringRef part : llvm::split(text, ':')) {
    Extent &extent = slice.emplace_back();
    auto [start, length] = part.split(',');
    if (part != "-" && (start.getAsInteger(10, extent.start) ||
                        length.getAsInteger(10, extent.length)))
      return std::nullopt;
  }
  return slice;
}

std::optional<Slice> fitSlice(Slice slice, const Shape &whole) {
  if (slice.size() != whole.sizes.size())
    return std::nullopt;
  for (auto [extent, size] : llvm::zip_equal(slice, whole.sizes)) {
    if (extent.length == -1)
      extent.length = size;
    if (extent.start < 0 || extent.length < 0 ||
        extent.length > size - extent.start)
      return std::nullopt;
  }
  return slice;
}

static void appendBigEndian(std::string &key, uint64_t number, int bytes) {
  while (bytes--)
    key += static_cast<char>(number >> 8 * bytes);
}

/// As many leading ones as the code has bytes, then a zero and the number.
static void appendExtent(std::string &key, int64_t number) {
  if (number < 0)
    return key.push_back(0x7F);
  int bytes = std::min<int>(std::bit_width<uint64_t>(number) / 7 + 1, 8);
  uint64_t ones = (1ull << bytes) - 1;
  appendBigEndian(key, ones << 7 * bytes | number, bytes);
}

// The encoding is TensorFlow's OrderedCode, in which keys sort as their parts.
std::string getSliceKey(StringRef name, const Slice &slice) {
  std::string key(1, '\0');
  for (char c : name) {
    key += c;
    if (c == '\0' || c == '\xFF')
      key += static_cast<char>(~c);
  }
  int rankBytes = llvm::divideCeil(std::bit_width(slice.size()), 8);
  key += {'\0', '\1', static_cast<char>(rankBytes)};
  appendBigEndian(key, slice.size(), rankBytes);
  for (const Extent &extent : slice) {
    appendExtent(key, extent.start);
    appendExtent(key, extent.length);
  }
  return key;
}

Shape getShape(const Slice &slice) {
  Shape shape;
  for (const Extent &extent : slice)
    shape.sizes.push_back(extent.length);
  return shape;
}

Slice intersect(const Slice &one, const Slice &other) {
  Slice shared;
  for (auto [x, y] : llvm::zip_equal(one, other)) {
    int64_t start = std::max(x.start, y.start);
    int64_t end = std::min(x.start + x.length, y.start + y.length);
    shared.push_back({start, std::max<int64_t>(end - start, 0)});
  }
  return shared;
}

void forEachSharedRun(
    const Slice &from, const Slice &to,
    llvm::function_ref<void(int64_t, int64_t, int64_t)> visit) {
  Slice shared = intersect(from, to);
  int64_t count = countElements(getShape(shared)).value_or(0);
  int64_t run = shared.empty() ? 1 : shared.back().length;
  for (int64_t first = 0; first < count; first += run) {
    auto locate = [&](const Slice &slice) {
      int64_t position = 0, stride = 1, rest = first;
      for (size_t axis = slice.size(); axis--;) {
        int64_t index = shared[axis].start + rest % shared[axis].length;
        position += (index - slice[axis].start) * stride;
        stride *= slice[axis].length;
        rest /= shared[axis].length;
      }
      return position;
    };
    visit(locate(from), locate(to), run);
  }
}

} // namespace mlird::tf::importer
