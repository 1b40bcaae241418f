//===- Elementwise.cpp - Layout across elementwise ops --------------------===//

#include "passes/tflite/Transforms/Rewrites.h"

using namespace mlir;

namespace mlird::tflite {
namespace {

bool hasTransposeKernel(Value value) {
  Type type = elementOf(value);
  return type.isF32() || type.isInteger(8) ||
         llvm::any_of(std::array{1, 16, 32, 64},
                      [&](int width) { return type.isSignlessInteger(width); });
}

/// A transpose or a static reshape, and how it applies to the operands of the
/// elementwise ops that compute its input.
class LayoutChange {
public:
  explicit LayoutChange(Operation *op)
      : from(shapeOf(op->getOperand(0))), to(shapeOf(op->getResult(0))),
        permutation(matchTranspose(op)) {}

  bool canCross(Operation *op) const {
    if (!isElementwise(op) || !hasTransposeKernel(op->getResult(0)) ||
        !llvm::all_of(op->getOperands(), hasTransposeKernel))
      return false;
    DimsRef shape = shapeOf(op->getResult(0));
    if (permutation)
      return shape.size() == from.size();
    return areSameStaticShape(shape, from) && countElements(shape) != 1 &&
           canReshapeTo(to) && countElements(to) &&
           to.size() <= std::max(from.size(), maxBroadcastRank);
  }

  Dims getChangedShape(DimsRef shape) const {
    return permutation
               ? getTransposedShape(shape, *permutation).value_or(Dims())
               : Dims(to);
  }

  /// How many ops it adds to change `operand`, if it can be changed.
  std::optional<int> getCost(Value operand) const {
    DimsRef shape = shapeOf(operand);
    if (isUnaffected(shape))
      return 0;
    if (permutation ? shape.size() > from.size() : shape != from)
      return std::nullopt;
    if (changeConstant(operand))
      return 0;
    if (shape.size() != from.size())
      return std::nullopt;
    Operation *producer = operand.getDefiningOp();
    std::optional<Dims> inner = matchTranspose(producer);
    if (permutation ? !inner : !isReshape(producer))
      return 1;
    bool cancels = permutation && inner
                       ? isIdentityPermutation(getChangedShape(*inner))
                       : shapeOf(producer->getOperand(0)) == to;
    return cancels ? -1 : 0;
  }

  /// Merges with the op before at once, or shareLayoutChange could undo this.
  Value apply(Value operand, Editor &editor) const {
    if (isUnaffected(shapeOf(operand)))
      return operand;
    if (DenseElementsAttr elements = changeConstant(operand))
      return editor.constant(elements);
    Operation *producer = operand.getDefiningOp();
    if (!permutation)
      return editor.reshape(
          isReshape(producer) ? producer->getOperand(0) : operand, to);
    if (std::optional<Dims> inner = matchTranspose(producer))
      return editor.transpose(producer->getOperand(0), getChangedShape(*inner));
    return editor.transpose(operand, *permutation);
  }

private:
  bool isUnaffected(DimsRef shape) const {
    if (permutation)
      return countElements(shape) == 1;
    return countElements(shape) != countElements(from) &&
           isTrailingShape(shape, from) && isTrailingShape(shape, to);
  }

  DenseElementsAttr changeConstant(Value operand) const {
    DenseElementsAttr elements = getFixedElements(operand);
    if (!elements || !keepsFileSmall(operand.getType(), operand))
      return {};
    if (!permutation)
      return elements.reshape(withShape(operand, to));
    return transposeElements(elements,
                             getExpandedShape(shapeOf(operand), from.size()),
                             *permutation);
  }

  DimsRef from, to;
  std::optional<Dims> permutation;
};

} // namespace

/// The elementwise ops that compute the input of `root` and nothing else.
static SetVector<Operation *> findRegion(Operation *root,
                                         const LayoutChange &change) {
  // The limit keeps the pass linear.
  constexpr size_t maxOps = 64;
  SetVector<Operation *> region;
  Operation *last = getSoleProducer(root->getOperand(0));
  if (change.canCross(last))
    region.insert(last);
  for (size_t i = 0; i < region.size() && region.size() < maxOps; ++i)
    for (Value operand : region[i]->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          change.canCross(producer) &&
          producer->getBlock() == root->getBlock() &&
          llvm::all_of(operand.getUsers(),
                       [&](Operation *user) { return region.contains(user); }))
        region.insert(producer);
  return region;
}

/// transpose(add(transpose(x, p), c), inverse of p) -> add(x, transposed c)
/// reshape(tanh(reshape(x, s)), t)                  -> tanh(reshape(x, t))
Value cancelAcrossElementwise(Operation *op, Editor &editor) {
  if (!isReshape(op) && !matchTranspose(op))
    return {};
  LayoutChange change(op);
  SetVector<Operation *> region = findRegion(op, change);
  SetVector<Value> inputs;
  for (Operation *member : region)
    for (Value operand : member->getOperands())
      if (!region.contains(operand.getDefiningOp()))
        inputs.insert(operand);

  // Only a rewrite that leaves fewer ops is made, so none is ever undone.
  int added = -1;
  for (Value input : inputs) {
    std::optional<int> cost = change.getCost(input);
    if (!cost)
      return {};
    Operation *producer = input.getDefiningOp();
    bool stays = (isReshape(producer) || matchTranspose(producer)) &&
                 !llvm::all_of(input.getUsers(), [&](Operation *user) {
                   return region.contains(user);
                 });
    added += *cost + stays;
  }
  if (region.empty() || added >= 0)
    return {};

  DenseMap<Value, Value> changed;
  for (Value input : inputs)
    changed[input] = change.apply(input, editor);
  // An op joined the region after all its users.
  for (Operation *member : llvm::reverse(region)) {
    Value result = member->getResult(0);
    SmallVector<Value> operands = llvm::map_to_vector(
        member->getOperands(), [&](Value v) { return changed.at(v); });
    changed[result] =
        editor.copy(member, operands,
                    withShape(result, change.getChangedShape(shapeOf(result))));
  }
  return changed.at(op->getOperand(0));
}

/// add(transpose(x, p), transpose(y, p)) -> transpose(add(x, y), p)
/// The same goes for reshapes.
Value shareLayoutChange(Operation *op, Editor &editor) {
  if (!isBroadcasting(op) || op->getNumOperands() != 2)
    return {};
  Value result = op->getResult(0);
  Operation *a = getSoleProducer(op->getOperand(0));
  Operation *b = getSoleProducer(op->getOperand(1));
  std::optional<Dims> permutation = matchTranspose(a);
  if (permutation ? permutation != matchTranspose(b)
                  : !isReshape(a) || !isReshape(b))
    return {};
  DimsRef source = shapeOf(a->getOperand(0)), shape = shapeOf(result);
  if (!areSameStaticShape(source, shapeOf(b->getOperand(0))) ||
      !areSameStaticShape(shape, shapeOf(a->getResult(0))) ||
      shape != shapeOf(b->getResult(0)) || !canReshapeTo(shape) ||
      source.size() > std::max(shape.size(), maxBroadcastRank) ||
      !elementOf(result).isIntOrFloat())
    return {};
  Value combined = editor.copy(op, {a->getOperand(0), b->getOperand(0)},
                               withShape(result, source));
  return permutation ? editor.transpose(combined, *permutation)
                     : editor.reshape(combined, shape);
}

} // namespace mlird::tflite
