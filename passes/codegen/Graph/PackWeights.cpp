//===- PackWeights.cpp - Stores weights as a kernel reads them ------------===//

// With tiles of 16 columns:
//
//   %w = arith.constant : tensor<40x64xf32>       // Read at (j, k).
//   =>
//   %w = arith.constant : tensor<3x64x16xf32>     // Read at (j floordiv 16, k,
//                                                 //          j mod 16).
//
// For a dot instruction on four bytes, the map is (j floordiv 16, k floordiv 4,
// j mod 16, k mod 4). The columns past the last are zeros.

#include "passes/codegen/Evaluate/Array.h"
#include "passes/codegen/Graph/ConstantData.h"
#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Kernels/Attributes.h"
#include "passes/codegen/Kernels/Product.h"
#include "passes/codegen/Target/ByteWidth.h"
#include "passes/codegen/Target/Settings.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

#include <map>

using namespace mlir;

namespace mlird::codegen {
namespace {

/// Weights that are read in more ways are left as they are for the others.
constexpr int maxPackings = 2;
/// Beyond this, weights that have another use are not stored again for a
/// product of one row, which reads them as fast in place.
constexpr size_t maxSpareBytes = 1 << 20;

/// A dimension of the packed tensor, and the bytes that it moves in the source.
struct Axis {
  int64_t size, stride;

  auto operator<=>(const Axis &) const = default;
};

/// All that decides the packed tensor.
struct Layout {
  int64_t offset = 0, columns = 0;
  /// Strips of columns first. Then come the lanes and the terms of a dot.
  std::vector<Axis> outer;
  Axis lanes{}, dot{1, 0};

  auto operator<=>(const Layout &) const = default;
};

class Packer {
public:
  Packer(ModuleOp module, const Target &target)
      : pool(module), target(target) {}

  void pack(const Product &product);

private:
  std::optional<std::pair<Layout, AffineMap>>
  plan(const Product &product, const ConstantData &weights) const;

  ConstantPool pool;
  const Target &target;
  /// The packed forms of each constant that is still there.
  DenseMap<Value, std::map<Layout, Value>> packed;
};

} // namespace

/// Copies elements of `Width` bytes. `strip` is the index of the outermost
/// axis.
template <size_t Width>
static void copyPacked(const Layout &layout, size_t axis, int64_t strip,
                       const char *source, char *&target) {
  if (axis < layout.outer.size()) {
    auto [size, stride] = layout.outer[axis];
    for (int64_t index : llvm::seq(size))
      copyPacked<Width>(layout, axis + 1, axis == 0 ? index : strip,
                        source + index * stride, target);
    return;
  }
  auto [lanes, dot] = std::pair(layout.lanes, layout.dot);
  int64_t used = std::min(lanes.size, layout.columns - strip * lanes.size);
  char *next = target;
  for (int64_t lane = 0; lane < used; ++lane)
    for (int64_t term = 0; term < dot.size; ++term, next += Width)
      memcpy(next, source + lane * lanes.stride + term * dot.stride, Width);
  target += lanes.size * dot.size * Width;
  std::fill(next, target, 0);
}

static AsmResourceBlob copyPacked(const Layout &layout, RankedTensorType type,
                                  const ConstantData &weights) {
  AsmResourceBlob blob = allocateElements(type);
  int64_t width = getByteWidth(type.getElementType());
  char *target = blob.getMutableData().data();
  constexpr std::array copies{copyPacked<1>, copyPacked<2>, copyPacked<4>,
                              copyPacked<8>};
  copies[llvm::Log2_64(width)](
      layout, 0, 0, weights.getBytes().data() + layout.offset, target);
  return blob;
}

static bool areSmall(const ConstantData &weights) {
  return weights.getType().getElementType().isInteger(8) &&
         llvm::all_of(weights.getBytes(), [](char byte) {
           return std::abs(static_cast<int8_t>(byte)) <= maxSmallWeight;
         });
}

/// Whether `loop` moves an index on by one, as a channel or a tap does.
static bool takesNeighbors(AffineMap map, Loop loop) {
  AffineExpr trip = getAffineDimExpr(loop, map.getContext());
  return llvm::any_of(map.getResults(), [&](AffineExpr index) {
    return simplifyAffineExpr(index.replace(trip, trip + 1) - index,
                              map.getNumDims(), map.getNumSymbols()) == 1;
  });
}

std::optional<std::pair<Layout, AffineMap>>
Packer::plan(const Product &product, const ConstantData &weights) const {
  linalg::LinalgOp op = product.op;
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  AffineMap map = op.getMatchingIndexingMap(product.panel.operand);
  AffineMap resultMap = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (llvm::is_contained(extents, 0) || map.getNumSymbols() != 0)
    return std::nullopt;
  int64_t rows = 1;
  // Loops of one trip keep a dimension, which may be all that bounds them.
  Loops outer, reduction;
  for (auto [loop, extent] : llvm::enumerate(extents)) {
    bool isRead = map.isFunctionOfDim(loop);
    if (isRead && ShapedType::isDynamic(extent))
      return std::nullopt;
    if (extent != 1 && !resultMap.isFunctionOfDim(loop)) {
      if (!isRead)
        return std::nullopt;
      reduction.push_back(loop);
    } else if (!isRead) {
      if (rows < 0 || extent < 0 || llvm::MulOverflow(rows, extent, rows))
        rows = ShapedType::kDynamic;
    } else if (loop != product.column) {
      outer.push_back(loop);
    }
  }
  RankedTensorType type = weights.getType();
  // It fails unless the map is linear and stays in bounds.
  llvm::replace(extents, ShapedType::kDynamic, int64_t{1});
  std::optional<Array> view =
      Array::layOut(type.getElementType(), type.getShape()).view(map, extents);
  if (!view || reduction.empty())
    return std::nullopt;
  product.sortReduction(reduction);
  outer.append(reduction);
  // Overlapping windows of a constant would be stored once for each.
  double count = double(extents[product.column]);
  for (Loop loop : outer)
    count *= double(extents[loop]);
  if (count > double(type.getNumElements()) ||
      (rows > 0 && count * double(rows) < minReductionPoints))
    return std::nullopt;
  if (rows == 1 && weights.getBytes().size() > maxSpareBytes &&
      !llvm::all_of(product.panel.operand->get().getUsers(),
                    [](Operation *user) {
                      auto other = dyn_cast<linalg::LinalgOp>(user);
                      return other && Product::match(other);
                    }))
    return std::nullopt;

  Loop last = reduction.back();
  int64_t columns = extents[product.column],
          depth = product.getDotSize(target, areSmall(weights));
  int64_t width = TileShape::choose(target, product.getSumType(), rows, columns)
                      .getColumns();
  auto getLoop = [&](Loop loop) {
    return getAffineDimExpr(loop, op.getContext());
  };
  if (extents[last] % depth != 0 ||
      !takesNeighbors(op.getMatchingIndexingMap(product.scalars.operand), last))
    depth = 1;

  int64_t step = view->strides[product.column];
  Layout layout{
      .offset = view->offset,
      .columns = columns,
      .outer = {{llvm::divideCeilSigned(columns, width), width * step}},
      .lanes = {width, step},
      .dot = {depth, view->strides[last]}};
  SmallVector<AffineExpr> indices = {getLoop(product.column).floorDiv(width)};
  for (Loop loop : outer) {
    int64_t block = loop == last ? depth : 1;
    layout.outer.push_back(
        {extents[loop] / block, view->strides[loop] * block});
    indices.push_back(getLoop(loop).floorDiv(block));
  }
  indices.push_back(getLoop(product.column) % width);
  if (depth > 1)
    indices.push_back(getLoop(last) % depth);
  return std::pair(layout,
                   AffineMap::get(extents.size(), 0, indices, op.getContext()));
}

/// linalg takes the extent of a loop from an operand that it indexes plainly. A
/// tap that is packed for a dot has none, so it gets one that nothing reads.
static void keepExtents(linalg::GenericOp op, ArrayRef<int64_t> extents) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [loop, extent] : llvm::enumerate(extents)) {
    AffineExpr trip = b.getAffineDimExpr(loop);
    if (llvm::any_of(maps, [&](AffineMap map) {
          return llvm::is_contained(map.getResults(), trip);
        }))
      continue;
    unsigned position = op.getInputs().size();
    Value bound = tensor::EmptyOp::create(b, ArrayRef(extent), b.getI8Type());
    op.getInputsMutable().append(bound);
    op.getBody()->insertArgument(position, b.getI8Type(), b.getLoc());
    maps.insert(maps.begin() + position,
                AffineMap::get(extents.size(), 0, trip));
  }
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
}

void Packer::pack(const Product &product) {
  Value source = product.panel.operand->get();
  std::optional<ConstantData> weights = ConstantData::read(source);
  if (!weights || weights->isSplat() || !isStorable(product.getSumType()) ||
      !isStorable(weights->getType().getElementType()))
    return;
  std::optional<std::pair<Layout, AffineMap>> chosen = plan(product, *weights);
  if (!chosen)
    return;
  auto &[layout, map] = *chosen;
  std::map<Layout, Value> &known = packed[source];
  if (!known.contains(layout) && known.size() == maxPackings)
    return;
  IRRewriter rewriter(product.op);
  unsigned position = product.panel.operand->getOperandNumber();
  auto generic =
      dyn_cast<linalg::GenericOp>(linalg::LinalgOp(product.op).getOperation());
  if (!generic)
    generic = linalg::generalizeNamedOp(rewriter, product.op).value_or(nullptr);
  if (!generic)
    return;

  if (layout.dot.size == 4 && areSmall(*weights))
    generic->setAttr(smallWeightsAttribute, rewriter.getUnitAttr());
  Value &result = known[layout];
  if (!result) {
    SmallVector<int64_t> shape =
        llvm::map_to_vector(layout.outer, std::mem_fn(&Axis::size));
    shape.push_back(layout.lanes.size);
    if (layout.dot.size > 1)
      shape.push_back(layout.dot.size);
    RankedTensorType type = weights->getType().clone(shape);
    rewriter.setInsertionPointAfterValue(source);
    result = pool.create(rewriter, source.getLoc(), type,
                         copyPacked(layout, type, *weights));
  }
  SmallVector<int64_t> extents = generic.getStaticLoopRanges();
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps[position] = map;
  generic.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
  generic->setOperand(position, result);
  keepExtents(generic, extents);
  if (source.use_empty())
    packed.erase(source);
  pool.eraseIfDead(source);
}

LogicalResult packWeights(ModuleOp module) {
  FailureOr<Targets> targets = Targets::find(module);
  if (failed(targets))
    return failure();
  Packer packer(module, targets->getBest());
  module.walk([&](linalg::LinalgOp op) {
    if (!op.hasPureTensorSemantics())
      return;
    if (std::optional<Product> product = Product::match(op))
      packer.pack(*product);
  });
  return success();
}

} // namespace mlird::codegen
