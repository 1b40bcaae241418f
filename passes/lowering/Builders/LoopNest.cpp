//===- LoopNest.cpp - One linalg.generic, or its value --------------------===//

#include "passes/lowering/Builders/LoopNest.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace mlird::lowering {

Dim LoopNest::Point::index(AffineExpr expr) const {
  if (auto loop = dyn_cast<AffineDimExpr>(expr))
    return loopIndex(loop.getPosition());
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Dim x = index(binary.getLHS()), y = index(binary.getRHS());
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return x + y;
  case AffineExprKind::Mul:
    return x * y;
  case AffineExprKind::CeilDiv:
    return ceilDiv(x, y);
  case AffineExprKind::FloorDiv:
    return -ceilDiv(-x, y);
  default:
    return (x % y + y) % y;
  }
}

Shape LoopNest::Point::indices(ArrayRef<AffineExpr> exprs) const {
  return llvm::map_to_vector<4>(exprs,
                                [&](AffineExpr expr) { return index(expr); });
}

AffineExpr LoopNest::parallel(Dim extent) {
  loops.push_back({extent, /*isParallel=*/true});
  return b.getAffineDimExpr(loops.size() - 1);
}

SmallVector<AffineExpr> LoopNest::parallel(ArrayRef<Dim> extents) {
  return llvm::map_to_vector(extents,
                             [&](Dim extent) { return parallel(extent); });
}

AffineExpr LoopNest::reduction(Dim extent) {
  loops.push_back({extent, /*isParallel=*/false});
  return b.getAffineDimExpr(loops.size() - 1);
}

void LoopNest::read(const Tensor &x, ArrayRef<AffineExpr> position) {
  b.require(std::ssize(position) == x.getRank(),
            "expected rank {0}, but got rank {1}", position.size(),
            x.getRank());
  capture(x);
  reads.push_back({x, llvm::to_vector(position)});
}

void LoopNest::capture(const Tensor &x) { allKnown &= isKnown(x); }

Tensor LoopNest::map(function_ref<Scalar(const Point &)> body) {
  Tensors results =
      build({}, [&](const Point &point) -> Scalars { return {body(point)}; });
  return b.hasFailed() ? b.placeholder() : results.front();
}

Tensors LoopNest::reduce(ArrayRef<Scalar> initial, Body body) {
  Tensors results = build(initial, body);
  return b.hasFailed() ? Tensors(initial.size(), b.placeholder()) : results;
}

Shape LoopNest::getExtents(bool parallel) const {
  Shape extents;
  for (const Loop &loop : loops)
    if (loop.isParallel == parallel)
      extents.push_back(loop.extent);
  return extents;
}

bool LoopNest::canFold() const {
  if (!allKnown || llvm::any_of(loops, [](const Loop &loop) {
        return loop.extent.getValue();
      }))
    return false;
  // Without a result element the body would never run, and tell no type.
  Dim results = product(getExtents(/*parallel=*/true));
  Dim steps = max(product(getExtents(/*parallel=*/false)), 1);
  return ((results > 0) & (results * steps <= maxFoldedElements)).is(true);
}

Tensors LoopNest::build(ArrayRef<Scalar> initial, Body body) {
  for (bool parallel : {true, false})
    tensorType(b, getExtents(parallel), b.getI1Type());
  for (const Scalar &value : initial)
    b.require(static_cast<bool>(value.getType()),
              "an initial value has no element type");
  if (b.hasFailed())
    return {};
  return canFold() ? fold(initial, body) : emit(initial, body);
}

/// Gives results that have types, or fails.
Scalars LoopNest::runBody(const Point &point, Body body) {
  Scalars results = body(point);
  if (!point.accumulators.empty() &&
      results.size() != point.accumulators.size())
    b.fail("expected {0} results, but got {1}", point.accumulators.size(),
           results.size());
  for (auto [result, accumulator] : llvm::zip(results, point.accumulators))
    result = b.scalar(result, accumulator.getType());
  for (const Scalar &result : results)
    b.require(result.getType() && !result.getType().isIndex(),
              "a result has no element type");
  return results;
}

Tensors LoopNest::fold(ArrayRef<Scalar> initial, Body body) {
  Shape shape = getExtents(/*parallel=*/true);
  SmallVector<Scalars> elements(std::max<size_t>(initial.size(), 1));
  forEachPosition(shape, [&](ArrayRef<Dim> outer) {
    Scalars state(initial);
    forEachPosition(getExtents(/*parallel=*/false), [&](ArrayRef<Dim> inner) {
      Shape position;
      const Dim *nextOuter = outer.begin(), *nextInner = inner.begin();
      for (const Loop &loop : loops)
        position.push_back(loop.isParallel ? *nextOuter++ : *nextInner++);
      auto loopIndex = [&](unsigned loop) { return position[loop]; };
      Point point{.accumulators = state, .loopIndex = loopIndex};
      for (const Read &read : reads)
        point.inputs.push_back(
            extract(b, read.tensor, point.indices(read.position)));
      if (!b.hasFailed())
        state = runBody(point, body);
    });
    for (auto [list, value] : llvm::zip(elements, state))
      list.push_back(value);
  });
  Tensors results;
  for (const Scalars &list : elements)
    if (!b.hasFailed())
      results.push_back(fromElements(b, shape, list.front().getType(), list));
  return results;
}

/// linalg takes a loop's extent from an operand. A reduction loop that no
/// operand spans gets one that is there for its size alone.
void LoopNest::boundReductionLoops(SmallVectorImpl<Read> &operands) {
  for (auto [index, loop] : llvm::enumerate(loops)) {
    AffineExpr expr = b.getAffineDimExpr(index);
    if (!loop.isParallel && llvm::none_of(operands, [&](const Read &operand) {
          return llvm::is_contained(operand.position, expr);
        }))
      operands.push_back(
          {uninitialized(b, loop.extent, b.getI1Type()), {expr}});
  }
}

Tensors LoopNest::emit(ArrayRef<Scalar> initial, Body body) {
  // The body comes first, since it decides the types of the results.
  auto block = std::make_unique<Block>();
  auto addArgument = [&](Type type) {
    return Scalar(b, block->addArgument(lowerType(type), b.getLoc()), type);
  };
  auto loopIndex = [&](unsigned loop) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(block.get());
    return Dim(b, linalg::IndexOp::create(b, loop), b.getIndexType());
  };
  Point point{.loopIndex = loopIndex};
  SmallVector<Read> operands;
  for (const Read &read : reads) {
    std::optional<Scalar> uniform = getUniformValue(b, read.tensor);
    if (!uniform)
      operands.push_back(read);
    point.inputs.push_back(uniform ? *uniform
                                   : addArgument(read.tensor.getElementType()));
  }
  boundReductionLoops(operands);
  while (block->getNumArguments() < operands.size())
    addArgument(b.getI1Type());
  for (const Scalar &value : initial)
    point.accumulators.push_back(addArgument(value.getType()));

  Scalars yielded;
  {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToEnd(block.get());
    yielded = runBody(point, body);
    if (b.hasFailed())
      return {};
    linalg::YieldOp::create(
        b, llvm::map_to_vector(yielded, std::mem_fn(&Scalar::getValue)));
  }

  Shape shape = getExtents(/*parallel=*/true);
  Tensors results;
  for (const Scalar &value : initial)
    results.push_back(fill(b, shape, value));
  if (initial.empty()) {
    results.push_back(uninitialized(b, shape, yielded.front().getType()));
    addArgument(yielded.front().getType());
  }
  if (b.hasFailed())
    return {};

  SmallVector<utils::IteratorType> iterators;
  SmallVector<AffineExpr> resultPosition;
  for (auto [index, loop] : llvm::enumerate(loops)) {
    iterators.push_back(loop.isParallel ? utils::IteratorType::parallel
                                        : utils::IteratorType::reduction);
    if (loop.isParallel)
      resultPosition.push_back(b.getAffineDimExpr(index));
  }
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (const Read &operand : operands) {
    inputs.push_back(operand.tensor.getValue());
    maps.push_back(
        AffineMap::get(loops.size(), 0, operand.position, b.getContext()));
  }
  maps.append(results.size(),
              AffineMap::get(loops.size(), 0, resultPosition, b.getContext()));
  SmallVector<Value> outputs =
      llvm::map_to_vector(results, std::mem_fn(&Tensor::getValue));
  auto generic = linalg::GenericOp::create(b, ValueRange(outputs).getTypes(),
                                           inputs, outputs, maps, iterators);
  generic.getRegion().push_back(block.release());
  for (auto [result, value] : llvm::zip_equal(results, generic.getResults()))
    result = Tensor(b, value, result.getElementType(), shape);
  return results;
}

Tensor fill(Emitter &b, ArrayRef<Dim> shape, Scalar value) {
  b.require(static_cast<bool>(value.getType()), "a value has no element type");
  if (b.hasFailed())
    return b.placeholder();
  Tensor empty = uninitialized(b, shape, value.getType());
  if (!empty)
    return empty;
  if (std::optional<int64_t> count = empty.getStaticCount();
      count && *count <= maxFoldedElements)
    return fromElements(b, shape, value.getType(), Scalars(*count, value));
  auto filled = linalg::FillOp::create(b, value.getValue(), empty.getValue());
  return Tensor(b, filled.getResult(0), value.getType(), shape);
}

Tensor generate(Emitter &b, ArrayRef<Dim> shape, ArrayRef<Tensor> captures,
                function_ref<Scalar(ArrayRef<Dim>)> body) {
  LoopNest nest(b);
  SmallVector<AffineExpr> loops = nest.parallel(shape);
  for (const Tensor &x : captures)
    nest.capture(x);
  return nest.map(
      [&](const LoopNest::Point &point) { return body(point.indices(loops)); });
}

} // namespace mlird::lowering
