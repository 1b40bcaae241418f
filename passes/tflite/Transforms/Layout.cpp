//===- Layout.cpp - Transposes and reshapes -------------------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {

/// The permutation of a transpose, or of a reshape that equals one.
static std::optional<Dims> matchAnyTranspose(Operation *op) {
  if (isReshape(op))
    return getReshapePermutation(shapeOf(op->getOperand(0)),
                                 shapeOf(op->getResult(0)));
  return matchTranspose(op);
}

static Value mergeTransposes(Operation *first, Operation *second,
                             Editor &editor) {
  std::optional<Dims> a = matchAnyTranspose(first);
  std::optional<Dims> b = matchAnyTranspose(second);
  std::optional<Dims> both =
      a && b ? composePermutations(*a, *b) : std::nullopt;
  return both ? editor.transpose(first->getOperand(0), *both) : nullptr;
}

/// transpose(transpose(x, p), q)       -> transpose(x, p[q])
/// transpose(x : 1x5x3, [1, 0, 2])     -> reshape(x, [5, 1, 3])
Value simplifyTranspose(Operation *op, Editor &editor) {
  std::optional<Dims> permutation = matchTranspose(op);
  if (!permutation)
    return {};
  Value input = op->getOperand(0);
  if (isIdentityPermutation(*permutation))
    return input;
  DimsRef shape = shapeOf(op->getResult(0));
  if (movesOnlyUnitDims(shapeOf(input), *permutation) && canReshapeTo(shape))
    return editor.reshape(input, shape);
  return mergeTransposes(input.getDefiningOp(), op, editor);
}

/// Whether `op` packs or joins a single tensor, which at most reshapes it.
static bool joinsOneTensor(Operation *op) {
  if (!(isOp(op, "pack", 1) || isOp(op, "concatenation", 1)) ||
      !keepsElements(op) || !hasNoActivation(op))
    return false;
  return countElements(shapeOf(op->getOperand(0))) ==
         countElements(shapeOf(op->getResult(0)));
}

/// reshape(reshape(x, s), t)           -> reshape(x, t)
/// squeeze(x), expand_dims(x, axis)    -> reshape(x, constant)
/// reshape(transpose(x, p), s)         -> transpose(x, q), if s moves only ones
Value simplifyReshape(Operation *op, Editor &editor) {
  if (!isReshape(op) && !joinsOneTensor(op))
    return {};
  Value input = op->getOperand(0);
  DimsRef shape = shapeOf(op->getResult(0));
  Operation *producer = input.getDefiningOp();
  bool isPlain = getKind(op) == "reshape";
  if (!canReshapeTo(shape))
    return isPlain && isReshape(producer)
               ? editor.copy(op, {producer->getOperand(0), op->getOperand(1)})
               : nullptr;
  if (isReshape(producer))
    return editor.reshape(producer->getOperand(0), shape);
  if (!isPlain || shapeOf(input) == shape ||
      !isConstant(op->getOperand(1).getDefiningOp()))
    return editor.reshape(input, shape);
  return input.hasOneUse() ? mergeTransposes(producer, op, editor) : nullptr;
}

/// reshape(sum(x : 2x3, [1]), [2, 1])  -> sum(x, [1]) {keep_dims}, and back
Value absorbReshapeIntoReduction(Operation *op, Editor &editor) {
  Operation *reduction =
      isReshape(op) ? getSoleProducer(op->getOperand(0)) : nullptr;
  if (!llvm::is_contained<StringRef>({"mean", "sum", "reduce_max", "reduce_min",
                                      "reduce_prod", "reduce_any",
                                      "reduce_all"},
                                     getKind(reduction)) ||
      reduction->getNumOperands() != 2 ||
      !elementOf(op->getResult(0)).isIntOrFloat())
    return {};
  std::optional<Dims> axes =
      getIntegers(getFixedElements(reduction->getOperand(1)));
  if (!axes)
    return {};
  bool keepDims = !getFlag(reduction, "keep_dims");
  DimsRef input = shapeOf(reduction->getOperand(0));
  Dims shape;
  for (int64_t dim = 0, rank = int64_t(input.size()); dim < rank; ++dim) {
    if (!llvm::is_contained(*axes, dim) &&
        !llvm::is_contained(*axes, dim - rank))
      shape.push_back(input[dim]);
    else if (keepDims)
      shape.push_back(1);
  }
  if (DimsRef(shape) != shapeOf(op->getResult(0)) || !isSettledByCount(shape))
    return {};
  Value result = editor.copy(reduction, reduction->getOperands(),
                             op->getResult(0).getType());
  setOption(result.getDefiningOp(), "keep_dims",
            editor.attributes().getBoolAttr(keepDims));
  return result;
}

} // namespace mlird::tflite
