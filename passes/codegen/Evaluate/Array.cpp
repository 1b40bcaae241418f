//===- Array.cpp - A tensor's value at compile time -----------------------===//

#include "passes/codegen/Evaluate/Array.h"

#include "passes/codegen/Target/ByteWidth.h"

using namespace mlir;

namespace mlird::codegen {

Array Array::layOut(Type element, ArrayRef<int64_t> shape,
                    function_ref<bool(size_t)> varies) {
  Array array = {element, Extents(shape), Extents(shape.size())};
  int64_t stride = getByteWidth(element);
  for (size_t dim : llvm::reverse(llvm::seq(shape.size()))) {
    if (shape[dim] == 1 || (varies && !varies(dim)))
      continue;
    array.strides[dim] = stride;
    stride *= shape[dim];
  }
  return array;
}

Array Array::getCompactLayout() const {
  return layOut(element, shape, [&](size_t dim) { return strides[dim] != 0; });
}

int64_t Array::countElements() const { return llvm::product_of(shape); }

int64_t Array::countDistinct() const {
  int64_t count = 1;
  for (auto [extent, stride] : llvm::zip(shape, strides))
    count *= stride ? extent : 1;
  return count;
}

int64_t Array::countDistinctBytes() const {
  return countDistinct() * getByteWidth(element);
}

void Array::allocate() {
  buffer = std::make_shared<AsmResourceBlob>(HeapAsmResourceBlob::allocate(
      countDistinctBytes(), alignof(std::max_align_t)));
  base = buffer->getData().data();
}

Array Array::copy() const {
  Array result = getCompactLayout();
  result.allocate();
  copyElements(*this, result);
  return result;
}

/// Adds `factor * expr` to `terms`, which has the coefficient of each dimension
/// and then the constant.
static bool addLinear(AffineExpr expr, int64_t factor, Extents &terms) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return !llvm::AddOverflow(terms[dim.getPosition()], factor,
                              terms[dim.getPosition()]);
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return !llvm::MulOverflow(factor, constant.getValue(), factor) &&
           !llvm::AddOverflow(terms.back(), factor, terms.back());
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (expr.getKind() == AffineExprKind::Add)
    return addLinear(binary.getLHS(), factor, terms) &&
           addLinear(binary.getRHS(), factor, terms);
  if (expr.getKind() != AffineExprKind::Mul)
    return false;
  auto scale = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return scale && !llvm::MulOverflow(factor, scale.getValue(), factor) &&
         addLinear(binary.getLHS(), factor, terms);
}

std::optional<Array> Array::view(AffineMap map,
                                 ArrayRef<int64_t> newShape) const {
  if (map.getNumResults() != shape.size() ||
      map.getNumDims() != newShape.size())
    return std::nullopt;
  Array result = *this;
  result.shape.assign(newShape);
  result.strides.assign(newShape.size(), 0);
  for (auto [expr, extent, stride] :
       llvm::zip(map.getResults(), shape, strides)) {
    Extents terms(newShape.size() + 1);
    if (!addLinear(expr, 1, terms))
      return std::nullopt;
    __int128 least = terms.back(), most = least;
    for (auto [step, count] : llvm::zip(terms, newShape))
      (step < 0 ? least : most) += __int128(step) * (count - 1);
    if (least < 0 || most >= extent)
      return std::nullopt;
    result.offset += terms.back() * stride;
    for (size_t dim : llvm::seq(newShape.size()))
      if (newShape[dim] > 1)
        result.strides[dim] += terms[dim] * stride;
  }
  return result;
}

std::optional<Array> Array::reshape(ArrayRef<int64_t> newShape) const {
  Array result = *this;
  result.shape.assign(newShape);
  result.strides.assign(newShape.size(), 0);
  if (result.countElements() != countElements())
    return std::nullopt;
  // The old dimensions from `next` on are used up, but for a run of `left`
  // elements that are `stride` apart.
  size_t next = shape.size();
  int64_t left = 1, stride = 0;
  for (size_t dim : llvm::reverse(llvm::seq(newShape.size()))) {
    while (left % newShape[dim] != 0) {
      --next;
      if (left == 1)
        stride = strides[next];
      else if (shape[next] > 1 && strides[next] != left * stride)
        return std::nullopt;
      left *= shape[next];
    }
    result.strides[dim] = newShape[dim] > 1 ? stride : 0;
    left /= newShape[dim];
    stride *= newShape[dim];
  }
  return result;
}

bool advance(MutableArrayRef<int64_t> index, ArrayRef<int64_t> shape) {
  for (size_t dim = index.size(); dim-- > 0;) {
    if (++index[dim] < shape[dim])
      return true;
    index[dim] = 0;
  }
  return false;
}

namespace {
struct CopyLoop {
  int64_t extent = 1, from = 0, to = 0;
};
} // namespace

/// In tiles, so that a transpose uses all of each cache line that it touches.
/// A `Width` of 0 stands for any other.
template <size_t Width>
static void copyPlane(const char *from, char *to, CopyLoop rows,
                      CopyLoop columns, size_t width) {
  constexpr int64_t tileRows = 256, tileColumns = 16;
  for (int64_t top = 0; top < rows.extent; top += tileRows)
    for (int64_t left = 0; left < columns.extent; left += tileColumns) {
      int64_t bottom = std::min(top + tileRows, rows.extent);
      int64_t right = std::min(left + tileColumns, columns.extent);
      for (int64_t row = top; row < bottom; ++row)
        for (int64_t column = left; column < right; ++column)
          std::memcpy(to + row * rows.to + column * columns.to,
                      from + row * rows.from + column * columns.from,
                      Width ? Width : width);
    }
}

void copyElements(const Array &from, const Array &to) {
  SmallVector<CopyLoop> loops;
  for (auto [extent, source, target] :
       llvm::zip(to.shape, from.strides, to.strides)) {
    if (target == 0)
      continue;
    if (!loops.empty() && loops.back().from == extent * source &&
        loops.back().to == extent * target)
      loops.back() = {loops.back().extent * extent, source, target};
    else
      loops.push_back({extent, source, target});
  }
  int64_t width = getByteWidth(to.element);
  if (!loops.empty() && loops.back().from == width && loops.back().to == width)
    width *= loops.pop_back_val().extent;
  CopyLoop rows, columns = loops.empty() ? CopyLoop() : loops.pop_back_val();
  if (!loops.empty()) {
    auto *densest = llvm::min_element(loops, [](CopyLoop a, CopyLoop b) {
      return std::abs(a.from) < std::abs(b.from);
    });
    rows = *densest;
    loops.erase(densest);
  }

  auto *copy = width == 1   ? copyPlane<1>
               : width == 2 ? copyPlane<2>
               : width == 4 ? copyPlane<4>
               : width == 8 ? copyPlane<8>
                            : copyPlane<0>;
  Extents index(loops.size()), shape;
  for (CopyLoop loop : loops)
    shape.push_back(loop.extent);
  do {
    const char *source = from.getFirst();
    char *target = to.buffer->getMutableData().data() + to.offset;
    for (auto [position, loop] : llvm::zip(index, loops)) {
      source += position * loop.from;
      target += position * loop.to;
    }
    copy(source, target, rows, columns, width);
  } while (advance(index, shape));
}

} // namespace mlird::codegen
