//===- Sparsity.cpp - Constants that store only some elements -------------===//

#include "passes/tflite/IR/Sparsity.h"

#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/Ops.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace mlird::tflite {

//===----------------------------------------------------------------------===//
// #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [],
//     dim_metadata =
//         <format = DENSE, dense_size = 2, segments = [], indices = []>,
//         <format = SPARSE_CSR, dense_size = 0, segments = [0, 1, 1],
//          indices = [3]>>
//===----------------------------------------------------------------------===//

namespace {
/// Each function skips blanks, and tells whether it found what it looked for.
struct Scanner {
  StringRef rest;

  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  bool key(StringRef name) { return take(name) && take("="); }
  bool number(int32_t &value) {
    rest = rest.ltrim();
    return !rest.consumeInteger(/*Radix=*/10, value);
  }
  bool list(StringRef name, std::vector<int32_t> &values) {
    if (!key(name) || !take("["))
      return false;
    while (!take("]"))
      if ((!values.empty() && !take(",")) || !number(values.emplace_back()))
        return false;
    return true;
  }
  bool level(Sparsity::Level &level) {
    if (!take("<") || !key("format"))
      return false;
    level.isCompressed = take("SPARSE_CSR");
    return (level.isCompressed || take("DENSE")) && take(",") &&
           key("dense_size") && number(level.size) && take(",") &&
           list("segments", level.segments) && take(",") &&
           list("indices", level.indices) && take(">");
  }
};
} // namespace

std::optional<Sparsity> Sparsity::parse(Attribute attribute) {
  auto opaque = dyn_cast_if_present<OpaqueAttr>(attribute);
  Scanner text{opaque ? opaque.getAttrData() : ""};
  Sparsity result;
  if (!text.take("sparsity_parameter") || !text.take("<") ||
      !text.list("traversal_order", result.order) || !text.take(",") ||
      !text.list("block_map", result.blockMap) || !text.take(",") ||
      !text.key("dim_metadata"))
    return std::nullopt;
  while (!text.take(">"))
    if ((!result.levels.empty() && !text.take(",")) ||
        !text.level(result.levels.emplace_back()))
      return std::nullopt;
  return result;
}

Attribute Sparsity::getAttribute(MLIRContext *context) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto list = [&](StringRef name, ArrayRef<int32_t> values) {
    out << name << " = [";
    llvm::interleaveComma(values, out);
    out << "]";
  };
  list("sparsity_parameter<traversal_order", order);
  list(", block_map", blockMap);
  out << ", dim_metadata = ";
  llvm::interleaveComma(levels, out, [&](const Level &level) {
    // TensorFlow prints two spaces.
    out << "<format =  " << (level.isCompressed ? "SPARSE_CSR" : "DENSE")
        << ", dense_size = " << level.size;
    list(", segments", level.segments);
    list(", indices", level.indices);
    out << ">";
  });
  out << ">";
  return OpaqueAttr::get(StringAttr::get(context, "tfl"), text,
                         NoneType::get(context));
}

//===----------------------------------------------------------------------===//
// The tree
//===----------------------------------------------------------------------===//

namespace {
/// The positions of one level, and how far apart they are in the dense tensor.
struct Axis {
  int64_t size, stride;
};
} // namespace

/// By level. Nothing if the levels do not cover the shape.
static std::optional<SmallVector<Axis>> getAxes(const Sparsity &sparsity,
                                                ArrayRef<int64_t> shape) {
  constexpr size_t maxRank = 64;
  size_t rank = shape.size(), count = rank + sparsity.blockMap.size();
  SmallVector<int64_t> order(sparsity.order.begin(), sparsity.order.end());
  uint64_t volume = 1;
  for (int64_t size : shape)
    volume = llvm::SaturatingMultiply<uint64_t>(volume, size);
  if (rank > maxRank || llvm::is_contained(shape, 0) ||
      !llvm::isUInt<56>(volume) || order.size() != count ||
      sparsity.levels.size() != count || !isPermutationVector(order) ||
      !isPermutationVector(ArrayRef(order).take_front(rank)))
    return std::nullopt;

  SmallVector<Axis> byDimension;
  for (auto [size, stride] : llvm::zip_equal(shape, computeStrides(shape)))
    byDimension.push_back({size, stride});
  int32_t previous = -1;
  for (int32_t divided : sparsity.blockMap) {
    size_t level = llvm::find(order, byDimension.size()) - order.begin();
    int64_t size = sparsity.levels[level].size;
    if (divided <= std::exchange(previous, divided) ||
        size_t(divided) >= rank || size < 1 || shape[divided] % size)
      return std::nullopt;
    int64_t stride = byDimension[divided].stride;
    byDimension[divided] = {shape[divided] / size, stride * size};
    byDimension.push_back({size, stride});
  }
  return applyPermutation(byDimension, order);
}

std::optional<int64_t> Sparsity::countStored(ArrayRef<int64_t> shape) const {
  std::optional<SmallVector<Axis>> axes = getAxes(*this, shape);
  if (!axes)
    return std::nullopt;
  int64_t nodes = 1;
  for (auto [level, axis] : llvm::zip_equal(levels, *axes)) {
    if (!level.isCompressed) {
      if (level.size != axis.size)
        return std::nullopt;
      nodes *= axis.size;
      continue;
    }
    int64_t children = std::ssize(level.indices);
    if (std::ssize(level.segments) != nodes + 1 || level.segments.front() ||
        level.segments.back() != children || !llvm::is_sorted(level.segments) ||
        children > nodes * axis.size ||
        llvm::any_of(level.indices, [&](int32_t index) {
          return index < 0 || index >= axis.size;
        }))
      return std::nullopt;
    nodes = children;
  }
  return nodes;
}

/// Calls `visit` with the dense position of each leaf below a node, in order.
static void visitLeaves(ArrayRef<Sparsity::Level> levels, ArrayRef<Axis> axes,
                        int64_t node, int64_t position,
                        function_ref<void(int64_t)> visit) {
  if (levels.empty())
    return visit(position);
  const Sparsity::Level &level = levels.front();
  bool isListed = level.isCompressed;
  int64_t first = isListed ? level.segments[node] : node * level.size;
  int64_t end = isListed ? level.segments[node + 1] : first + level.size;
  for (int64_t child = first; child < end; ++child) {
    int64_t index = isListed ? level.indices[child] : child - first;
    visitLeaves(levels.drop_front(), axes.drop_front(), child,
                position + index * axes.front().stride, visit);
  }
}

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

bool isSparseConstant(Operation *op) {
  return (isNamed(op, "tfl.pseudo_sparse_const") ||
          isNamed(op, "tfl.pseudo_sparse_qconst")) &&
         op->getNumOperands() == 0 && op->getNumResults() == 1;
}

std::optional<SparseConstant> SparseConstant::match(Operation *op) {
  if (!isSparseConstant(op))
    return std::nullopt;
  auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  std::optional<Sparsity> sparsity = Sparsity::parse(getOption(op, "s_param"));
  if (!type || !type.hasStaticShape() || !sparsity)
    return std::nullopt;
  DenseElementsAttr stored =
      getElements(getOption<ElementsAttr>(op, "compressed_data"),
                  UnrankedTensorType::get(type.getElementType()));
  if (!stored || !stored.getElementType().isIntOrFloat() ||
      !llvm::is_contained({8U, 16U, 32U, 64U},
                          stored.getElementType().getIntOrFloatBitWidth()) ||
      sparsity->countStored(type.getShape()) != stored.size())
    return std::nullopt;
  return SparseConstant{type, std::move(*sparsity), stored};
}

Value SparseConstant::create(OpBuilder &builder, Location location) const {
  // The value only gives the shape.
  SmallVector<NamedAttribute> options = {
      {"compressed_data", stored},
      {"s_param", sparsity.getAttribute(builder.getContext())},
      {"value", builder.getZeroAttr(
                    type.clone(type.getShape(), stored.getElementType()))}};
  bool isQuantized = isa<quant::QuantizedType>(type.getElementType());
  if (isQuantized)
    options.emplace_back("qtype", TypeAttr::get(type));
  return createOp(builder, location,
                  isQuantized ? "tfl.pseudo_sparse_qconst"
                              : "tfl.pseudo_sparse_const",
                  type, {}, options)
      ->getResult(0);
}

DenseElementsAttr SparseConstant::densify() const {
  size_t width = stored.getElementType().getIntOrFloatBitWidth() / 8;
  std::vector<char> dense(type.getNumElements() * width);
  const char *next = stored.getRawData().data();
  size_t step = stored.isSplat() ? 0 : width;
  if (std::optional<SmallVector<Axis>> axes =
          getAxes(sparsity, type.getShape()))
    visitLeaves(sparsity.levels, *axes, /*node=*/0, /*position=*/0,
                [&](int64_t position) {
                  std::copy_n(next, width, &dense[position * width]);
                  next += step;
                });
  return DenseElementsAttr::getFromRawBuffer(
      type.clone(type.getShape(), stored.getElementType()), dense);
}

} // namespace mlird::tflite
