//===- Matmuls.cpp - Matrix products --------------------------------------===//

#include "passes/tflite/IR/Sparsity.h"
#include "passes/tflite/Transforms/Rewrites.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mlird::tflite {
namespace {

constexpr size_t maxMatmulRank = 5;

struct Factor {
  Value value;
  bool isTransposed;
};
using Matmul = std::array<Factor, 2>;

} // namespace

/// Whether `op` is a fully_connected from f32 to f32, of any kind of weights.
static bool isFullyConnected(Operation *op) {
  return isOp(op, "fully_connected", 3) && keepsElements(op) &&
         elementOf(op->getResult(0)).isF32() &&
         hasOption(op, "weights_format", "DEFAULT") &&
         shapeOf(op->getOperand(1)).size() == 2 &&
         countElements(shapeOf(op->getOperand(1))).value_or(0) > 0 &&
         !shapeOf(op->getOperand(0)).empty();
}

/// Matches an f32 batch_matmul, or a fully_connected that is no more than one.
/// Only the kernel of fully_connected reads sparse weights.
static std::optional<Matmul> matchMatmul(Operation *op) {
  bool isBatch = isFloatArithmetic(op, "batch_matmul");
  if (!isBatch &&
      !(isFullyConnected(op) && isAbsent(op->getOperand(2)) &&
        !isSparseConstant(op->getOperand(1).getDefiningOp()) &&
        hasNoActivation(op) && elementOf(op->getOperand(1)).isF32() &&
        shapeOf(op->getOperand(0)).back() == shapeOf(op->getOperand(1))[1] &&
        shapeOf(op->getOperand(0)).size() == shapeOf(op->getResult(0)).size()))
    return std::nullopt;
  for (Value value :
       {op->getOperand(0), op->getOperand(1), Value(op->getResult(0))})
    if (shapeOf(value).size() < 2 || shapeOf(value).size() > maxMatmulRank)
      return std::nullopt;
  return Matmul{{{op->getOperand(0), isBatch && getFlag(op, "adj_x")},
                 {op->getOperand(1), !isBatch || getFlag(op, "adj_y")}}};
}

/// Where the innermost batch size is 1 on the right alone, TFLite's kernel
/// folds the left's into its rows, even if those are transposed.
static bool misleadsKernel(const Matmul &matmul) {
  DimsRef lhs = shapeOf(matmul[0].value), rhs = shapeOf(matmul[1].value);
  return matmul[0].isTransposed && lhs.size() > 2 && rhs.size() > 2 &&
         lhs.end()[-3] != 1 && rhs.end()[-3] <= 1;
}

static Value createMatmul(const Matmul &matmul, Operation *replaced,
                          Editor &editor) {
  if (misleadsKernel(matmul))
    return {};
  Builder &builder = editor.attributes();
  return editor.create(
      "batch_matmul", replaced->getResult(0).getType(),
      {matmul[0].value, matmul[1].value},
      {{"adj_x", builder.getBoolAttr(matmul[0].isTransposed)},
       {"adj_y", builder.getBoolAttr(matmul[1].isTransposed)}});
}

/// Whether no sum overflows, in any order. Only then do batch_matmul and
/// fully_connected agree: their orders differ, and only the second clamps.
static bool canReorderSums(Operation *product, Editor &editor) {
  return !editor.hazards().mayBeHuge(product->getOperand(0)) &&
         !editor.hazards().mayBeHuge(product->getResult(0)) &&
         !editor.hazards().mayClamp(product);
}

static bool canBeBatchMatmul(Operation *product, Editor &editor) {
  return !isFullyConnected(product) || canReorderSums(product, editor);
}

static bool isMatrixTranspose(Operation *op) {
  std::optional<Dims> permutation = matchTranspose(op);
  return permutation && swapsLastTwoDims(*permutation);
}

/// fully_connected(reshape(transpose(x)), w) -> fully_connected(reshape(x), v)
/// where the transpose only shuffles each row, and v is w shuffled back.
static Value absorbTransposeIntoWeights(Operation *op, Editor &editor) {
  Value weights = op->getOperand(1);
  Chain chain(op->getOperand(0), /*throughTransposes=*/false);
  std::optional<Dims> permutation = matchTranspose(chain.head);
  if (!permutation || !elementOf(weights).isF32() ||
      !keepsFileSmall(weights.getType(), weights) || chain.moves.empty() ||
      !canReshapeTo(shapeOf(op->getOperand(0))))
    return {};
  if (!canReorderSums(op, editor))
    return {};
  DimsRef shape = shapeOf(chain.head->getResult(0));
  for (size_t kept = 0; kept < shape.size(); ++kept) {
    if (!isIdentityPermutation(DimsRef(*permutation).take_front(kept)) ||
        countElements(shape.drop_front(kept)) != shapeOf(weights)[1])
      continue;
    Dims split = {shapeOf(weights)[0]}, back = {0};
    llvm::append_range(split, shape.drop_front(kept));
    Dims inverse = invertPermutationVector(*permutation);
    for (int64_t dim : llvm::drop_begin(inverse, kept))
      back.push_back(dim - int64_t(kept) + 1);
    DenseElementsAttr shuffled =
        transposeElements(editor.read(weights), split, back);
    if (!shuffled)
      return {};
    return editor.copy(
        op,
        {editor.reshape(chain.head->getOperand(0), shapeOf(op->getOperand(0))),
         editor.constant(shuffled.reshape(cast<ShapedType>(weights.getType()))),
         op->getOperand(2)});
  }
  return {};
}

/// batch_matmul(x, transpose(y)) -> batch_matmul(x, y) {adj_y}
/// transpose(batch_matmul(x, y)) -> batch_matmul(y, x) {adj_x, adj_y}
Value absorbTransposeIntoMatmul(Operation *op, Editor &editor) {
  if (isMatrixTranspose(op)) {
    Operation *product = getSoleProducer(op->getOperand(0));
    std::optional<Matmul> matmul = matchMatmul(product);
    if (!matmul || !canBeBatchMatmul(product, editor))
      return {};
    auto [lhs, rhs] = *matmul;
    return createMatmul(
        {{{rhs.value, !rhs.isTransposed}, {lhs.value, !lhs.isTransposed}}}, op,
        editor);
  }
  if (isFullyConnected(op)) {
    if (Value absorbed = absorbTransposeIntoWeights(op, editor))
      return absorbed;
    // A bias, a scale or an activation may yet fuse, which saves as much.
    if (Value result = op->getResult(0); result.hasOneUse()) {
      Operation *user = *result.user_begin();
      if (getKind(user).starts_with("relu") ||
          (isBroadcasting(user) &&
           isConstant(user->getOperand(1).getDefiningOp())))
        return {};
    }
  }
  std::optional<Matmul> matmul = matchMatmul(op);
  if (!matmul)
    return {};
  for (Factor &factor : *matmul) {
    if (Operation *producer = factor.value.getDefiningOp();
        isMatrixTranspose(producer) && canBeBatchMatmul(op, editor)) {
      factor = {producer->getOperand(0), !factor.isTransposed};
      return createMatmul(*matmul, op, editor);
    }
  }
  return {};
}

/// The input of the reshape that gives `value`, if both end in the same
/// `dims` static sizes. Otherwise `value`.
static Value skipReshape(Value value, size_t dims) {
  Operation *producer = value.getDefiningOp();
  return isReshape(producer) &&
                 areSameStaticShape(
                     shapeOf(value).take_back(dims),
                     shapeOf(producer->getOperand(0)).take_back(dims))
             ? producer->getOperand(0)
             : value;
}

/// Rebuilds a fully_connected to take `input` and give what `replaced` holds,
/// if it can.
static Value reshapeFullyConnected(Operation *op, Value input, Value replaced,
                                   Editor &editor) {
  DimsRef weights = shapeOf(op->getOperand(1)), shape = shapeOf(replaced);
  if (shape.empty() || shapeOf(input).empty() || shape.back() != weights[0] ||
      shapeOf(input).back() != weights[1] || !isSettledByCount(shape))
    return {};
  bool keepDims = shape.size() != 2;
  if (keepDims && shape.drop_back() != shapeOf(input).drop_back())
    return {};
  Value result = editor.copy(op, {input, op->getOperand(1), op->getOperand(2)},
                             replaced.getType());
  setOption(result.getDefiningOp(), "keep_num_dims",
            editor.attributes().getBoolAttr(keepDims));
  return result;
}

/// reshape(fully_connected(reshape(x : 2x3x4, [6, 4]), w), [2, 3, 5])
///   -> fully_connected(x, w) {keep_num_dims}
/// The same goes for reshapes of the batch dimensions of a batch_matmul.
Value absorbReshapeIntoMatmul(Operation *op, Editor &editor) {
  Value result = op->getResult(0);
  Operation *product = isReshape(op) ? getSoleProducer(op->getOperand(0)) : op;
  if (isFullyConnected(product)) {
    Value input = product->getOperand(0);
    if (Operation *before = input.getDefiningOp(); isReshape(before))
      if (Value direct = reshapeFullyConnected(product, before->getOperand(0),
                                               result, editor))
        return direct;
    return product == op
               ? nullptr
               : reshapeFullyConnected(product, input, result, editor);
  }

  std::optional<Matmul> matmul = matchMatmul(product);
  DimsRef shape = shapeOf(result);
  if (!matmul || product == op || shape.size() < 2 ||
      shape.size() > maxMatmulRank)
    return {};
  auto &[lhs, rhs] = *matmul;
  // One matrix on the right treats all rows alike.
  bool isShared = shapeOf(rhs.value).size() == 2 && !lhs.isTransposed;
  size_t dims = isShared ? 1 : 2;
  DimsRef old = shapeOf(product->getResult(0));
  if (!areSameStaticShape(shape.take_back(dims), old.take_back(dims)))
    return {};
  for (Factor &factor : MutableArrayRef(*matmul).take_front(dims)) {
    if (!areSameStaticShape(shapeOf(factor.value).drop_back(dims),
                            old.drop_back(dims)))
      return {};
    factor.value = skipReshape(factor.value, dims);
    if (!areSameStaticShape(shapeOf(factor.value).drop_back(dims),
                            shape.drop_back(dims)))
      return {};
  }
  return createMatmul(*matmul, op, editor);
}

/// batch_matmul(x, constant w) -> fully_connected(x, w transposed)
/// Weights of f16 stay behind their dequantize.
Value convertMatmulToFullyConnected(Operation *op, Editor &editor) {
  std::optional<Matmul> matmul = matchMatmul(op);
  if (!matmul || getKind(op) != "batch_matmul")
    return {};
  auto [lhs, rhs] = *matmul;
  Value weights = rhs.value, stored = weights;
  if (Operation *widen = weights.getDefiningOp(); isOp(widen, "dequantize", 1))
    stored = widen->getOperand(0);
  DimsRef shape = shapeOf(weights), input = shapeOf(lhs.value);
  Dims matrix(shape.take_back(2));
  if (lhs.isTransposed || !isConstant(stored.getDefiningOp()) ||
      !isTrailingShape(shape, getExpandedShape(matrix, input.size())) ||
      countElements(shape) != countElements(matrix) ||
      input.back() != matrix[rhs.isTransposed] || !canReorderSums(op, editor))
    return {};

  if (!rhs.isTransposed || shape.size() != 2) {
    // Products that share weights come to share the new ones.
    if (!isa<FloatType>(elementOf(stored)) ||
        !(keepsFileSmall(stored.getType(), ValueRange()) ||
          ((stored == weights || stored.hasOneUse()) &&
           llvm::all_of(weights.getUsers(), [](Operation *user) {
             return isNamed(user, "tfl.batch_matmul");
           }))))
      return {};
    DenseElementsAttr elements =
        transposeElements(editor.read(stored), matrix,
                          rhs.isTransposed ? Dims{0, 1} : Dims{1, 0});
    if (!elements)
      return {};
    Value laidOut = editor.constant(elements);
    weights = stored == weights
                  ? laidOut
                  : editor.copy(weights.getDefiningOp(), laidOut,
                                withShape(weights, shapeOf(laidOut)));
  }
  Builder &builder = editor.attributes();
  return editor.create(
      "fully_connected", op->getResult(0).getType(),
      {lhs.value, weights, editor.none()},
      {{activationOption, builder.getStringAttr("NONE")},
       {"keep_num_dims", builder.getBoolAttr(input.size() != 2)},
       {"weights_format", builder.getStringAttr("DEFAULT")}});
}

} // namespace mlird::tflite
