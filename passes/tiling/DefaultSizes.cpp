//===- DefaultSizes.cpp - Tile sizes from shapes and the cache size -------===//

#include "passes/tiling/Legality.h"
#include "passes/tiling/Tiling.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tiling {
namespace {

constexpr int64_t assumedDynamicExtent = 1024;
/// On fewer elements, the loops around a tile cost more than the cache saves.
constexpr double minTileElements = 64;
/// The innermost loop usually walks memory, so it is kept this much longer.
constexpr int64_t innermostBias = 4;

double getFootprint(Operation *op, ArrayRef<int64_t> sizes) {
  SmallVector<int64_t> last =
      llvm::map_to_vector(sizes, [](int64_t size) { return size - 1; });
  double total = 0;
  for (auto [operand, map] :
       llvm::zip_equal(op->getOperands(), getOperandMaps(op))) {
    Type element = getElementTypeOrSelf(operand);
    double bytes = element.isIntOrFloat()
                       ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
                       : sizeof(int64_t);
    for (int64_t index : map.compose(last))
      bytes *= static_cast<double>(index) + 1;
    total += bytes;
  }
  return total;
}

SmallVector<unsigned> getCuttableLoops(Operation *op, unsigned count) {
  SmallVector<unsigned> loops;
  for (unsigned loop = 0; loop < count; ++loop) {
    llvm::SmallBitVector cut(count);
    if (!isReduction(op, loop) && !findCutObstacle(op, cut.set(loop)))
      loops.push_back(loop);
  }
  return loops;
}

} // namespace

SmallVector<int64_t> chooseSizes(Operation *op, int64_t cacheBytes) {
  if (getOperandMaps(op).empty())
    return {};
  SmallVector<int64_t> extents = getExtents(op);
  llvm::replace(extents, ShapedType::kDynamic, assumedDynamicExtent);
  SmallVector<unsigned> loops = getCuttableLoops(op, extents.size());
  SmallVector<int64_t> sizes = extents;

  auto countElements = [&] {
    double elements = 1;
    for (unsigned loop : loops)
      elements *= static_cast<double>(sizes[loop]);
    return elements;
  };
  auto weigh = [&](unsigned loop) {
    return loop == loops.back() ? sizes[loop] / innermostBias : sizes[loop] - 1;
  };
  while (countElements() > minTileElements &&
         2 * getFootprint(op, sizes) > static_cast<double>(cacheBytes)) {
    unsigned longest = *llvm::max_element(
        loops, [&](unsigned a, unsigned b) { return weigh(a) < weigh(b); });
    // The next power of two below.
    sizes[longest] = static_cast<int64_t>(llvm::bit_floor<uint64_t>(
        std::min<int64_t>(sizes[longest] - 1, INT32_MAX)));
  }
  for (auto [size, extent] : llvm::zip_equal(sizes, extents))
    if (size == extent)
      size = 0;
  return sizes;
}

} // namespace mlird::tiling
