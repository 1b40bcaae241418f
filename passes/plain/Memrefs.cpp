//===- Memrefs.cpp - Lowers the ops that touch memory ---------------------===//

#include "passes/plain/Lowerings.h"
#include "passes/plain/Steps.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::plain {

static Results copyInto(Builder &b, Value source, Value target) {
  Buffer from = b.getBuffer(source), to = b.getBuffer(target);
  b.requireSameSizes(from.sizes, to.sizes);
  b.copy(from, to);
  return {};
}

static void checkCast(Builder &b, memref::CastOp op) {
  Buffer from = b.getBuffer(op.getSource());
  auto type = cast<MemRefType>(op.getType());
  Buffer to =
      b.readDescriptor(b.castTo(b.getStoredType(type), op.getSource()), type);
  auto [strides, offset] = type.getStridesAndOffset();
  Value hasElements;
  for (Word size : from.sizes)
    hasElements = b.both(hasElements, b.test(Predicate::sle, b.word(1), size));
  auto requireUnlessEmpty = [&](Value holds, StringRef problem) {
    if (holds && hasElements)
      holds = LLVM::ICmpOp::create(b, Predicate::uge, holds, hasElements);
    b.require(holds, problem);
  };
  for (auto [axis, size] : llvm::enumerate(from.sizes)) {
    if (!type.isDynamicDim(axis))
      b.requireSameSizes(size, to.sizes[axis]);
    if (ShapedType::isStatic(strides[axis]))
      requireUnlessEmpty(
          b.either(b.test(Predicate::eq, from.strides[axis], to.strides[axis]),
                   b.test(Predicate::eq, size, b.word(1))),
          "the memref has another stride than its new type");
  }
  if (ShapedType::isStatic(offset))
    requireUnlessEmpty(
        LLVM::ICmpOp::create(b, Predicate::eq, from.data, to.data),
        "the memref has another offset than its new type");
}

template <typename Op>
static void checkElement(Builder &b, Op op) {
  Buffer buffer = b.getBuffer(op.getMemref());
  b.checkIndices(buffer, b.toWords(op.getIndices()));
}

/// A view or an atomic op is only checked, and stays for upstream's conversion.
static std::optional<Results> lowerMemrefOp(Builder &b, Operation *op) {
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    Buffer source = b.getBuffer(load.getMemref());
    Words indices = b.toWords(load.getIndices());
    b.checkIndices(source, indices);
    return Results{b.load(source, indices)};
  }
  if (auto store = dyn_cast<memref::StoreOp>(op)) {
    Buffer target = b.getBuffer(store.getMemref());
    Words indices = b.toWords(store.getIndices());
    b.checkIndices(target, indices);
    b.store(store.getValue(), target, indices);
    return Results();
  }
  if (isa<memref::CopyOp, bufferization::MaterializeInDestinationOp>(op) &&
      op->getNumResults() == 0)
    return copyInto(b, op->getOperand(0), op->getOperand(1));
  if (auto view = dyn_cast<memref::SubViewOp>(op))
    b.slice(b.getBuffer(view.getSource()), view);
  if (auto cast = dyn_cast<memref::CastOp>(op))
    checkCast(b, cast);
  if (auto atomic = dyn_cast<memref::AtomicRMWOp>(op))
    checkElement(b, atomic);
  if (auto atomic = dyn_cast<memref::GenericAtomicRMWOp>(op))
    checkElement(b, atomic);
  return std::nullopt;
}

static std::optional<Results> lower(Builder &b, Operation *op) {
  if (std::optional<Results> results = lowerTensorOp(b, op))
    return results;
  if (!hasOnlyBuffers(op))
    return std::nullopt;
  if (auto nest = dyn_cast<linalg::LinalgOp>(op))
    return lowerLinalgOp(b, nest);
  if (std::optional<Results> results = lowerVectorOp(b, op))
    return results;
  return lowerMemrefOp(b, op);
}

static LogicalResult checkTypes(Builder &b, Operation *op) {
  for (TypeRange side :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    for (Type type : side)
      if (isa<TensorType, BaseMemRefType>(type) &&
          (!b.getStoredType(type) ||
           !b.getStoredType(getElementTypeOrSelf(type)) ||
           (isa<RankedTensorType>(type) && !isBuffer(type))))
        return op->emitOpError("has the type ")
               << type << ", which the plain path lacks";
  return success();
}

LogicalResult lowerBuffers(ModuleOp module) {
  Builder b(module);
  // Inner ops first, so that a body is done by the time that it moves.
  SmallVector<Operation *> ops;
  WalkResult walk = module.walk([&](Operation *op) -> WalkResult {
    if (!isa<linalg::IndexOp, vector::MaskOp, vector::YieldOp>(op) &&
        op->getParentOfType<FunctionOpInterface>())
      ops.push_back(op);
    return checkTypes(b, op);
  });
  if (walk.wasInterrupted())
    return failure();
  for (Operation *op : ops) {
    // A mask goes with the one op that it holds.
    Operation *whole =
        isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op;
    b.startAt(op);
    b.setInsertionPoint(whole);
    std::optional<Results> results = lower(b, op);
    if (!results)
      continue;
    for (auto [old, value] : llvm::zip_equal(whole->getResults(), *results))
      old.replaceAllUsesWith(b.castTo(old.getType(), value));
    whole->erase();
  }
  return success();
}

} // namespace mlird::plain
