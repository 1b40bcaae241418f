//===- Boxes.cpp - Whether boxes fill a tensor ----------------------------===//

#include "passes/stablehlo/Analysis/Boxes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace mlird::stablehlo {

/// Limits both the cells of a grid, and the runs of them that are marked.
static constexpr int64_t maxCellsPerBox = 256;

namespace {
/// A tensor, cut at every face of every box. So a box is made of whole cells.
class Grid {
public:
  Grid(ArrayRef<Box> boxes, ArrayRef<int64_t> shape);
  bool isFilledBy(ArrayRef<Box> boxes);

private:
  void mark(const Box &box, size_t axis, int64_t outerCell);

  SmallVector<SmallVector<int64_t>> cuts;
  BitVector marked;
  int64_t budget;
};
} // namespace

Grid::Grid(ArrayRef<Box> boxes, ArrayRef<int64_t> shape)
    : budget(std::min<int64_t>(maxCellsPerBox * std::ssize(boxes), INT32_MAX)) {
  for (auto [axis, size] : enumerate(shape)) {
    SmallVector<int64_t> &places = cuts.emplace_back();
    places = {0, size};
    for (const Box &box : boxes)
      places.append({box.start[axis], box.start[axis] + box.sizes[axis]});
    sort(places);
    places.erase(llvm::unique(places), places.end());
  }
}

bool Grid::isFilledBy(ArrayRef<Box> boxes) {
  int64_t cells = 1;
  for (ArrayRef<int64_t> places : cuts) {
    cells *= std::ssize(places) - 1;
    if (cells > budget)
      return false;
  }
  marked.resize(cells);
  for (const Box &box : boxes)
    mark(box, 0, 0);
  return marked.all();
}

void Grid::mark(const Box &box, size_t axis, int64_t outerCell) {
  ArrayRef<int64_t> places = cuts[axis];
  auto getCell = [&](int64_t position) {
    return outerCell * (std::ssize(places) - 1) +
           (lower_bound(places, position) - places.begin());
  };
  int64_t first = getCell(box.start[axis]);
  int64_t end = getCell(box.start[axis] + box.sizes[axis]);
  if (axis + 1 == cuts.size()) {
    marked.set(first, end);
    return;
  }
  for (int64_t cell = first; cell < end && --budget > 0; ++cell)
    mark(box, axis + 1, cell);
}

bool areFilling(ArrayRef<Box> boxes, ArrayRef<int64_t> shape) {
  if (boxes.empty())
    return false;
  return shape.empty() || Grid(boxes, shape).isFilledBy(boxes);
}

} // namespace mlird::stablehlo
