//===- BlockQuantizedOperators.cpp - Weights of a few bits ----------------===//
//
// A byte holds several weights, and each block of weights has its own scale.
// A large model only fits in memory while its weights stay that way.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Indexing.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Builders/Split.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

/// Up to this many rows, it is quicker to decode the weights for each row than
/// to store them as floats.
static constexpr int64_t maxDecodingRows = 8;
/// Up to this many weights, the code generator stores them as floats.
static constexpr int64_t maxStoredWeights = 1 << 14;

static int64_t getBits(Emitter &b, Node &node) {
  int64_t bits = node.getInt("bits", 4);
  return b.require(bits == 2 || bits == 4 || bits == 8,
                   "'bits' must be 2, 4 or 8")
             ? bits
             : 8;
}

static int64_t getBlockSize(Emitter &b, Node &node,
                            std::optional<int64_t> otherwise) {
  int64_t size = node.getInt("block_size", otherwise);
  return b.require(size >= 16 && size <= INT32_MAX && llvm::isPowerOf2_64(size),
                   "'block_size' must be a power of 2, and at least 16")
             ? size
             : 16;
}

/// Number `field` in `byte`, counted from the low bits, as an f32.
static Scalar getField(Emitter &b, Scalar byte, Dim field, int64_t bits) {
  Type i32 = b.getI32Type();
  Scalar shifted =
      shiftRight(convert(b, byte, i32), convert(b, field * bits, i32));
  return convert(b, shifted & ((1 << bits) - 1), b.getF32Type());
}

static bool requireBytes(Emitter &b, const Tensor &x) {
  return b.require(x.getElementType().isUnsignedInteger(8),
                   "expected ui8, but got {0}", x.getElementType());
}

/// The first `count` numbers in each row of `bytes`, as f32.
static Tensor unpack(Emitter &b, const Tensor &bytes, int64_t bits, Dim count) {
  if (!requireBytes(b, bytes) ||
      !b.require(bytes.getRank() > 0, "expected a rank of at least 1"))
    return b.placeholder();
  int64_t fields = 8 / bits;
  Shape shape = bytes.getShape();
  shape.back() = ceilDiv(count, fields);
  Tensor rows = requireShape(b, bytes, shape);
  shape.back() = count;
  return generate(b, shape, rows, [&](ArrayRef<Dim> position) {
    Shape source(position);
    source.back() = position.back() / fields;
    return getField(b, extract(b, rows, source), position.back() % fields,
                    bits);
  });
}

namespace {

/// The weights of MatMulNBits. Their terms are summed in the order [field,
/// block, byte], so that neighboring terms come from neighboring bytes.
class PackedWeights {
public:
  PackedWeights(Emitter &b, Node &node, int64_t terms, int64_t columns);

  /// `x` is [row, term], in f32.
  Tensor multiply(const Tensor &x) const;

private:
  void read(LoopNest &nest, AffineExpr column, AffineExpr block,
            AffineExpr byte) const;
  Scalar getSteps(const LoopNest::Point &point, Dim field) const;
  Tensor multiplyDecoding(const Tensor &x) const;
  Tensor multiplyDecoded(const Tensor &x) const;

  Emitter &b;
  int64_t bits, fields, columns, blocks = 0, blockBytes = 0;
  /// [column, block, byte], and [column, block] twice. The zero points may be
  /// omitted.
  Tensor bytes, scales, zeros;
};

} // namespace

PackedWeights::PackedWeights(Emitter &b, Node &node, int64_t terms,
                             int64_t columns)
    : b(b), bits(getBits(b, node)), fields(8 / bits), columns(columns) {
  int64_t blockSize = getBlockSize(b, node, std::nullopt);
  blocks = llvm::divideCeilSigned(terms, blockSize);
  blockBytes = blockSize / fields;
  bytes = reshape(b, node.input(1), {columns, blocks, blockBytes});
  requireBytes(b, bytes);
  scales = reshape(b, node.input(2), {columns, blocks});
  if (!node.has(3))
    return;
  zeros = node.input(3);
  zeros = isInteger(zeros.getElementType())
              ? unpack(b, reshape(b, zeros, {columns, ceilDiv(blocks, fields)}),
                       bits, blocks)
              : reshape(b, zeros, {columns, blocks});
}

/// Makes the byte, the scale and any zero point the first inputs of `nest`.
void PackedWeights::read(LoopNest &nest, AffineExpr column, AffineExpr block,
                         AffineExpr byte) const {
  nest.read(bytes, {column, block, byte});
  nest.read(scales, {column, block});
  if (zeros)
    nest.read(zeros, {column, block});
}

Scalar PackedWeights::getSteps(const LoopNest::Point &point, Dim field) const {
  Scalar zero =
      zeros ? convert(b, point.inputs[2], b.getF32Type()) : 1 << (bits - 1);
  return getField(b, point.inputs[0], field, bits) - zero;
}

/// Reads each byte once for each row, and stores no weight.
Tensor PackedWeights::multiplyDecoding(const Tensor &x) const {
  LoopNest nest(b);
  AffineExpr row = nest.parallel(x.dim(0)), column = nest.parallel(columns);
  AffineExpr block = nest.reduction(blocks), byte = nest.reduction(blockBytes);
  read(nest, column, block, byte);
  for (int64_t field : llvm::seq(fields))
    nest.read(selectAlongAxis(b, x, 1, field), {row, block, byte});
  Type f32 = b.getF32Type();
  auto addByte = [&](const LoopNest::Point &point) -> Scalars {
    ArrayRef<Scalar> factors = ArrayRef(point.inputs).take_back(fields);
    Scalar sum = factors[0] * getSteps(point, 0);
    for (int64_t field = 1; field < fields; ++field)
      sum = sum + factors[field] * getSteps(point, field);
    return {point.accumulators[0] + sum * convert(b, point.inputs[1], f32)};
  };
  return nest.reduce(b.scalar(0, f32), addByte).front();
}

/// Stores the weights as floats for the time of an ordinary product.
Tensor PackedWeights::multiplyDecoded(const Tensor &x) const {
  LoopNest nest(b);
  SmallVector<AffineExpr> loops =
      nest.parallel({columns, fields, blocks, blockBytes});
  read(nest, loops[0], loops[2], loops[3]);
  Type f32 = b.getF32Type();
  Tensor reals = nest.map([&](const LoopNest::Point &point) {
    return getSteps(point, point.index(loops[1])) *
           convert(b, point.inputs[1], f32);
  });
  Dim terms = fields * blocks * blockBytes;
  return matmul(b, reshape(b, x, {x.dim(0), terms}),
                reshape(b, reals, {columns, terms}), f32, /*transposeX=*/false,
                /*transposeY=*/true);
}

Tensor PackedWeights::multiply(const Tensor &x) const {
  if (b.hasFailed())
    return b.placeholder();
  Dim rows = x.dim(0);
  int64_t terms = blocks * blockBytes * fields;
  Tensor padded = x.dim(1).is(terms)
                      ? x
                      : pad(b, x, {{}, {.high = terms - x.dim(1)}},
                            b.scalar(0, b.getF32Type()));
  Tensor sorted = transpose(
      b, reshape(b, padded, {rows, blocks, blockBytes, fields}), {0, 3, 1, 2});
  if (b.hasFailed())
    return b.placeholder();
  if (terms * columns <= maxStoredWeights)
    return multiplyDecoded(sorted);
  Tensors products = branch(
      b, rows <= maxDecodingRows,
      [&]() -> Tensors { return {multiplyDecoding(sorted)}; },
      [&]() -> Tensors { return {multiplyDecoded(sorted)}; });
  return b.hasFailed() ? b.placeholder()
                       : assumeShape(b, products[0], {rows, columns});
}

static Tensors lowerMatMulNBits(Emitter &b, Node &node) {
  // It allows less precision, and demands none.
  node.ignore("accuracy_level");
  Tensor x = node.input(0);
  int64_t terms = node.getInt("K"), columns = node.getInt("N");
  b.require(x.getRank() > 0 && kindOf(x.getElementType()) == NumberKind::Float,
            "expected floats of a rank of at least 1");
  if (!b.require(std::min(terms, columns) > 0 &&
                     std::max(terms, columns) <= INT32_MAX,
                 "'K' and 'N' must be positive 32-bit numbers"))
    return {};
  Shape shape = x.getShape();
  shape.back() = terms;
  Tensor rows = reshape(b, requireShape(b, x, shape),
                        {product(ArrayRef(shape).drop_back()), terms});
  Tensor y = PackedWeights(b, node, terms, columns)
                 .multiply(convert(b, rows, b.getF32Type()));
  if (node.has(5))
    y = computeAs(b, b.getF32Type(), {y, alignWithAxis(b, node.input(5), y, 1)},
                  [](ArrayRef<Scalar> e) { return e[0] + e[1]; });
  shape.back() = columns;
  return {reshape(b, convert(b, y, x.getElementType()), shape)};
}

/// Gathers first, so only the chosen rows become floats. The data is of a 4-bit
/// type, or else is packed into bytes along its last axis.
static Tensors lowerGatherBlockQuantized(Emitter &b, Node &node) {
  Tensor data = node.input(0), indices = node.input(1);
  int64_t rank = data.getRank(), bits = getBits(b, node);
  int64_t blockSize = getBlockSize(b, node, 128);
  int64_t from = normalizeAxis(b, node.getInt("gather_axis", 0), rank);
  int64_t axis = normalizeAxis(b, node.getInt("quantize_axis", 1), rank);
  bool isPacked = data.getElementType().isInteger(8);
  b.require(isInteger(data.getElementType()), "expected integers, but got {0}",
            data.getElementType());
  b.require(from != axis, "'gather_axis' and 'quantize_axis' must differ");
  if (!b.require(!isPacked || axis == rank - 1,
                 "bytes must be quantized along their last axis"))
    return {};
  Dim count = data.dim(axis) * (isPacked ? 8 / bits : 1);
  Dim blocks = ceilDiv(count, blockSize);
  auto pick = [&](unsigned index, Dim size, bool unpacks) {
    Tensor x = node.input(index);
    Shape shape = data.getShape();
    shape[axis] = unpacks ? x.dim(axis) : size;
    x = requireShape(b, x, shape);
    x = gather(b, x, Selection::slices(b, x, indices, from),
               Bounds::CheckFromEnd);
    return unpacks ? unpack(b, x, bits, size) : convert(b, x, b.getF32Type());
  };
  Tensors parts = {pick(0, count, isPacked), pick(2, blocks, false)};
  if (node.has(3))
    parts.push_back(pick(3, blocks, isPacked));
  if (b.hasFailed())
    return {};
  int64_t blocked = axis < from ? axis : axis + indices.getRank() - 1;
  Type type = node.input(2).getElementType();
  return {generate(b, parts[0].getShape(), parts, [&](ArrayRef<Dim> position) {
    Shape block(position);
    block[blocked] = block[blocked] / blockSize;
    Scalar zero = isPacked ? 1 << (bits - 1) : 0;
    if (node.has(3))
      zero = extract(b, parts[2], block);
    Scalar steps = extract(b, parts[0], position) - zero;
    return convert(b, steps * extract(b, parts[1], block), type);
  })};
}

void addBlockQuantizedOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.GatherBlockQuantized", lowerGatherBlockQuantized},
      {"com.microsoft.MatMulNBits", lowerMatMulNBits},
  });
}

} // namespace mlird::onnx
