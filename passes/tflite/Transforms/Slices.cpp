//===- Slices.cpp - Slices ------------------------------------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

#include <bitset>

using namespace mlir;

namespace mlird::tflite {

constexpr size_t maxSliceRank = 5;

std::optional<Slice> matchSlice(Operation *op) {
  if (!isOp(op, "slice", 3) || !keepsElements(op))
    return std::nullopt;
  DimsRef shape = shapeOf(op->getOperand(0));
  DimsRef result = shapeOf(op->getResult(0));
  std::optional<Dims> begins = getIntegers(getFixedElements(op->getOperand(1)));
  std::optional<Dims> sizes = getIntegers(getFixedElements(op->getOperand(2)));
  if (!begins || !sizes ||
      !llvm::all_equal(
          {shape.size(), result.size(), begins->size(), sizes->size()}))
    return std::nullopt;
  for (auto [begin, size, whole, declared] :
       llvm::zip_equal(*begins, *sizes, shape, result)) {
    bool isKnown = !ShapedType::isDynamic(whole);
    int64_t limit = isKnown ? whole : INT32_MAX;
    if (begin < 0 || begin > limit || size < -1 || size > limit - begin ||
        limit > INT32_MAX)
      return std::nullopt;
    if (size == -1 && isKnown)
      size = whole - begin;
    if (size != declared && !ShapedType::isDynamic(declared))
      return std::nullopt;
  }
  return Slice{*begins, *sizes};
}

namespace {
/// A strided slice, as a slice and the shape that its result is then given.
struct ReshapedSlice {
  /// Adds the range [begin, end) of the next dimension, which has size `whole`.
  void addRange(int64_t begin, int64_t end, int64_t whole) {
    bool isDynamic = ShapedType::isDynamic(whole);
    slice.begin.push_back(begin);
    slice.size.push_back(isDynamic ? -1 : end - begin);
    sliced.push_back(isDynamic ? whole : end - begin);
    reshaped.push_back(sliced.back());
  }

  Slice slice;
  Dims sliced, reshaped;
};
} // namespace

/// Declines other strides than 1, empty ranges, and parts of dynamic
/// dimensions, whose bounds cannot be clamped yet.
static std::optional<ReshapedSlice> matchStridedSlice(Operation *op) {
  if (!isOp(op, "strided_slice", 4) || !keepsElements(op) ||
      getFlag(op, "offset"))
    return std::nullopt;
  std::optional<Dims> begins = getIntegers(getFixedElements(op->getOperand(1)));
  std::optional<Dims> ends = getIntegers(getFixedElements(op->getOperand(2)));
  DenseElementsAttr strides = getFixedElements(op->getOperand(3));
  if (!begins || !ends || !isAllOnes(strides) || begins->size() >= 32 ||
      !llvm::all_equal({begins->size(), ends->size(), size_t(strides.size())}))
    return std::nullopt;
  size_t count = begins->size();
  auto getMask = [&](StringRef name) {
    auto mask = getOption<IntegerAttr>(op, name);
    return std::bitset<32>(
        mask ? mask.getValue().zextOrTrunc(32).getZExtValue() &
                   llvm::maskTrailingOnes<uint32_t>(count)
             : 0);
  };
  std::bitset<32> noBegin = getMask("begin_mask"), noEnd = getMask("end_mask"),
                  ellipsis = getMask("ellipsis_mask"),
                  added = getMask("new_axis_mask"),
                  shrunk = getMask("shrink_axis_mask");
  DimsRef rest = shapeOf(op->getOperand(0));
  size_t named = count - (ellipsis | added).count();
  if (ellipsis.count() > 1 || (ellipsis & added).any() || named > rest.size() ||
      ((ellipsis | added | noBegin) & shrunk).any())
    return std::nullopt;
  size_t unnamed = rest.size() - named;

  ReshapedSlice result;
  auto takeWhole = [&](size_t dims) {
    for (; dims > 0; --dims, rest = rest.drop_front())
      result.addRange(0, rest.front(), rest.front());
  };
  for (size_t i = 0; i < count; ++i) {
    int64_t begin = noBegin[i] ? 0 : (*begins)[i], end = (*ends)[i];
    if (added[i]) {
      result.reshaped.push_back(1);
    } else if (ellipsis[i]) {
      takeWhole(unnamed);
    } else if (begin == 0 && noEnd[i] && !shrunk[i]) {
      takeWhole(1);
    } else {
      int64_t whole = rest.front();
      rest = rest.drop_front();
      if (whole < 0 || (shrunk[i] && (begin < -whole || begin >= whole)))
        return std::nullopt;
      auto clamp = [&](int64_t bound) {
        return std::clamp<int64_t>(bound < 0 ? bound + whole : bound, 0, whole);
      };
      begin = clamp(begin);
      end = noEnd[i] ? whole : clamp(end);
      if (shrunk[i])
        end = begin + 1;
      if (end <= begin)
        return std::nullopt;
      result.addRange(begin, end, whole);
      if (shrunk[i])
        result.reshaped.pop_back();
    }
  }
  takeWhole(rest.size());
  return result;
}

/// strided_slice(x : 4x3, [1, 0], [10, -1], [1, 1]) -> slice(x, [1, 0], [3, 2])
/// One that also adds or drops dimensions stays, unless the reshape for that
/// is all that is left, or will merge with another, or will fold.
Value convertStridedSlice(Operation *op, Editor &editor) {
  std::optional<ReshapedSlice> parts = matchStridedSlice(op);
  Value input = op->getOperand(0), result = op->getResult(0);
  if (!parts || DimsRef(parts->reshaped) != shapeOf(result))
    return {};
  bool slices = DimsRef(parts->sliced) != shapeOf(input);
  bool reshapes = parts->sliced != parts->reshaped;
  if ((reshapes && !canReshapeTo(parts->reshaped)) ||
      (slices && parts->sliced.size() > maxSliceRank) ||
      llvm::any_of(shapeOf(input), [](int64_t s) { return s > INT32_MAX; }))
    return {};
  bool mergesWithUser =
      result.hasOneUse() && isReshape(*result.user_begin()) &&
      result.user_begin()->getOperand(0) == result &&
      canReshapeTo(shapeOf(result.user_begin()->getResult(0)));
  if (slices && reshapes && !mergesWithUser &&
      !matchSlice(getSoleProducer(input)) &&
      !(getFixedElements(input) &&
        keepsFileSmall(result.getType(), ValueRange())))
    return {};
  if (slices)
    input = editor.create("slice", withShape(input, parts->sliced),
                          {input, editor.indices(parts->slice.begin),
                           editor.indices(parts->slice.size)});
  return editor.reshape(input, parts->reshaped);
}

/// slice(slice(x, [1], [5]), [2], [2]) -> slice(x, [3], [2])
Value mergeSlices(Operation *op, Editor &editor) {
  std::optional<Slice> outer = matchSlice(op);
  if (!outer)
    return {};
  Operation *producer = op->getOperand(0).getDefiningOp();
  std::optional<Slice> inner = matchSlice(producer);
  if (!inner)
    return {};
  for (auto [begin, size, innerBegin, innerSize] :
       llvm::zip_equal(outer->begin, outer->size, inner->begin, inner->size)) {
    if (innerSize != -1 && begin + std::max<int64_t>(size, 0) > innerSize)
      return {};
    if (innerSize != -1 && size == -1)
      size = innerSize - begin;
    begin += innerBegin;
    if (begin > INT32_MAX)
      return {};
  }
  return editor.copy(op, {producer->getOperand(0), editor.indices(outer->begin),
                          editor.indices(outer->size)});
}

} // namespace mlird::tflite
