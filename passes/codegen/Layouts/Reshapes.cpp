//===- Reshapes.cpp - Moves a reshape past an elementwise op --------------===//

#include "passes/codegen/Layouts/Reshapes.h"

#include "passes/codegen/Layouts/Tensors.h"

using namespace mlir;
using linalg::GenericOp;

namespace mlird::codegen::layouts {
namespace {

using Groups = SmallVector<ReassociationIndices>;

/// For a dimension of size 1.
constexpr int64_t noLoop = -1;

/// How to read an input in the loops of the reshape's source.
struct Reading {
  /// For each dimension, its loop or `noLoop`.
  SmallVector<int64_t> loops;
  /// Of the reshape that the input needs.
  Groups groups;
};

} // namespace

/// Each of the loops `old` becomes one of the `groups` of loops.
static Reading splitLoops(ArrayRef<int64_t> old, const Groups &groups) {
  Reading reading;
  for (int64_t loop : old) {
    reading.groups.emplace_back();
    for (int64_t part :
         loop == noLoop ? ReassociationIndices{noLoop} : groups[loop]) {
      reading.groups.back().push_back(std::ssize(reading.loops));
      reading.loops.push_back(part);
    }
  }
  return reading;
}

/// Each of the `groups` of loops becomes one loop. Fails if `old` has only a
/// part of one.
static std::optional<Reading> mergeLoops(ArrayRef<int64_t> old,
                                         const Groups &groups) {
  Reading reading;
  for (int64_t dim = 0; dim < std::ssize(old);) {
    if (old[dim] == noLoop) {
      reading.loops.push_back(noLoop);
      reading.groups.push_back({dim++});
      continue;
    }
    const auto *group = llvm::find_if(groups, [&](ArrayRef<int64_t> loops) {
      return old.drop_front(dim).take_front(loops.size()) == loops;
    });
    if (group == groups.end())
      return std::nullopt;
    reading.loops.push_back(group - groups.begin());
    int64_t first = std::exchange(dim, dim + std::ssize(*group));
    reading.groups.push_back(llvm::to_vector<2>(llvm::seq(first, dim)));
  }
  return reading;
}

static Value reshapeTo(ImplicitLocOpBuilder &b, Value tensor,
                       ArrayRef<OpFoldResult> sizes, const Groups &groups) {
  auto type = RankedTensorType::get(decomposeMixedValues(sizes).first,
                                    getElementTypeOrSelf(tensor));
  if (sizes.size() == getShape(tensor).size())
    return tensor;
  if (sizes.size() < getShape(tensor).size())
    return b.createOrFold<tensor::CollapseShapeOp>(type, tensor, groups);
  return b.createOrFold<tensor::ExpandShapeOp>(type, tensor, groups, sizes);
}

template <typename ReshapeOp>
static GenericOp moveAfter(GenericOp op, ReshapeOp reshape) {
  Value source = reshape.getSrc(), result = op.getResult(0);
  auto producer = source.getDefiningOp<linalg::LinalgOp>();
  Groups groups = reshape.getReassociationIndices();
  if (!producer || !producer->hasOneUse() || !reshape->hasOneUse() ||
      producer->getBlock() != op->getBlock() || groups.empty() ||
      !hasPlainTensors(reshape) || getShape(reshape) != getShape(result))
    return {};

  SmallVector<Reading> readings;
  for (OpOperand *input : op.getDpsInputOperands()) {
    AffineMap map = op.getMatchingIndexingMap(input);

    SmallVector<int64_t> loops;
    for (auto [dim, size] : llvm::enumerate(op.getShape(input))) {
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(dim));
      loops.push_back(loop ? loop.getPosition() : noLoop);
      if (size != (loop ? getShape(result)[loops.back()] : 1))
        return {};
    }
    std::optional<Reading> reading =
        std::is_same_v<ReshapeOp, tensor::CollapseShapeOp>
            ? splitLoops(loops, groups)
            : mergeLoops(loops, groups);
    if (!reading)
      return {};
    readings.push_back(*reading);
  }

  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> sizes = getSizes(b, source);
  SmallVector<Value> oldInputs = op.getInputs(), inputs;
  SmallVector<AffineMap> maps;
  for (auto [input, reading] : llvm::zip_equal(oldInputs, readings)) {
    SmallVector<AffineExpr> position;
    SmallVector<OpFoldResult> shape;
    for (int64_t loop : reading.loops) {
      position.push_back(loop == noLoop ? b.getAffineConstantExpr(0)
                                        : b.getAffineDimExpr(loop));
      shape.push_back(loop == noLoop ? b.getIndexAttr(1) : sizes[loop]);
    }
    maps.push_back(AffineMap::get(sizes.size(), 0, position, b.getContext()));
    if (input == reshape.getResult() && maps.back().isIdentity())
      inputs.push_back(source);
    else
      inputs.push_back(
          shape.empty() ? input : reshapeTo(b, input, shape, reading.groups));
  }
  maps.push_back(b.getMultiDimIdentityMap(sizes.size()));
  Value empty = tensor::EmptyOp::create(b, sizes, getElementTypeOrSelf(result));
  auto moved =
      GenericOp::create(b, empty.getType(), inputs, empty, maps,
                        SmallVector<utils::IteratorType>(
                            sizes.size(), utils::IteratorType::parallel));
  result.replaceAllUsesWith(
      reshapeTo(b, moved.getResult(0), getSizes(b, result), groups));
  moved.getRegion().takeBody(op.getRegion());
  op.erase();
  // They would count as users.
  for (Value input : llvm::SetVector<Value>(llvm::from_range, oldInputs))
    if (input.use_empty() &&
        isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
            input.getDefiningOp()))
      input.getDefiningOp()->erase();
  return moved;
}

GenericOp moveReshapeAfter(GenericOp op) {
  if (op->getNumResults() != 1 || op.getNumReductionLoops() != 0 ||
      op.hasIndexSemantics() || !hasPlainTensors(op) ||
      !op.getIndexingMapsArray().back().isIdentity() ||
      !op.getOutputs()[0].getDefiningOp<tensor::EmptyOp>())
    return {};
  for (OpOperand *input : op.getDpsInputOperands()) {
    if (!op.getMatchingIndexingMap(input).isIdentity())
      continue;
    if (auto collapse = input->get().getDefiningOp<tensor::CollapseShapeOp>())
      return moveAfter(op, collapse);
    if (auto expand = input->get().getDefiningOp<tensor::ExpandShapeOp>())
      return moveAfter(op, expand);
  }
  return {};
}

} // namespace mlird::codegen::layouts
