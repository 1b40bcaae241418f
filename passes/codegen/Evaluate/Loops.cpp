//===- Loops.cpp - Runs a body at each point of its loops -----------------===//

#include "passes/codegen/Evaluate/Body.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::codegen {

/// One running total of more terms would be less accurate than a kernel's sum.
constexpr int64_t maxFloatTerms = 128;
/// Starting a step costs as much as this many of its lanes.
constexpr int64_t stepOverhead = 8;

namespace {

struct Output {
  Type type;
  /// From the loops to the result.
  AffineMap map;
  Register value = nullptr;
  /// If the body reads the result: where, and what it starts from.
  Cursor *cursor = nullptr;
  const Array *initial = nullptr;
};

struct Loop {
  int64_t extent;
  bool isParallel;
  /// One for each cursor.
  Extents strides;
};

} // namespace

/// Whether `map` reaches each element of a result from one point of the loops
/// that it names.
static bool coversResult(AffineMap map, ArrayRef<int64_t> shape,
                         ArrayRef<int64_t> loops) {
  return map.isProjectedPermutation(/*allowZeroInResults=*/true) &&
         llvm::equal(map.getResults(), shape,
                     [&](AffineExpr expr, int64_t extent) {
                       auto dim = dyn_cast<AffineDimExpr>(expr);
                       return extent == (dim ? loops[dim.getPosition()] : 1);
                     });
}

/// Drops the parallel loops along which nothing changes, and joins neighbours
/// along which every cursor moves evenly. There is always a parallel loop.
static SmallVector<Loop> simplify(ArrayRef<int64_t> extents, AffineMap result,
                                  const std::deque<Cursor> &cursors) {
  SmallVector<Loop> loops = {{1, true, Extents(cursors.size())}};
  for (auto [dim, extent] : llvm::enumerate(extents)) {
    Loop loop = {extent, result.isFunctionOfDim(dim)};
    for (const Cursor &cursor : cursors)
      loop.strides.push_back(cursor.array.strides[dim]);
    if (extent == 1 ||
        (loop.isParallel && llvm::all_of(loop.strides, std::logical_not())))
      continue;
    auto continues = [&](int64_t outer, int64_t inner) {
      return outer == inner * loop.extent;
    };
    if (loops.back().isParallel == loop.isParallel &&
        llvm::equal(loops.back().strides, loop.strides, continues))
      loop.extent *= loops.pop_back_val().extent;
    loops.push_back(loop);
  }
  return loops;
}

/// The lanes run along the innermost parallel loop that is long enough, so the
/// terms of each reduction keep their order.
static size_t chooseLaneLoop(ArrayRef<Loop> loops) {
  size_t best = 0;
  for (auto [position, loop] : llvm::enumerate(loops))
    if (loop.isParallel &&
        loop.extent >= std::min<int64_t>(loops[best].extent, 4 * stepOverhead))
      best = position;
  return best;
}

static bool run(Body &body, ArrayRef<Loop> loops, Allowance &allowance) {
  constexpr int64_t maxLanes = Program::maxLanes;
  size_t laneLoop = chooseLaneLoop(loops);
  int64_t length = loops[laneLoop].extent;
  Extents trips, index(loops.size());
  for (const Loop &loop : loops)
    trips.push_back(loop.extent);
  trips[laneLoop] = llvm::divideCeilSigned(length, maxLanes);
  int64_t work;
  if (llvm::MulOverflow(llvm::product_of(trips) *
                            (std::min(length, maxLanes) + stepOverhead),
                        body.getProgram().getCost(), work) ||
      !allowance.spend(work))
    return false;
  if (allowance.isPlan)
    return true;

  do {
    int64_t done = index[laneLoop] * maxLanes;
    for (auto [number, cursor] : llvm::enumerate(body.getCursors())) {
      cursor.step = loops[laneLoop].strides[number];
      cursor.position = cursor.array.offset;
      for (auto [dim, loop] : llvm::enumerate(loops))
        cursor.position +=
            (dim == laneLoop ? done : index[dim]) * loop.strides[number];
    }
    if (!body.getProgram().run(std::min(length - done, maxLanes)))
      return false;
  } while (advance(index, trips));
  return true;
}

/// A result is a broadcast along each loop on which nothing read depends.
static Results finish(Body &body, ArrayRef<int64_t> loops,
                      ArrayRef<Output> outputs, Allowance &allowance) {
  SmallVector<bool> varies(loops.size());
  for (const Cursor &cursor : body.getCursors())
    for (auto [dim, stride] : llvm::enumerate(cursor.array.strides))
      varies[dim] |= stride != 0;

  Results results;
  for (const Output &output : outputs) {
    Array &result = results.emplace_back(Array::layOut(
        getElementTypeOrSelf(output.type), *getKnownShape(output.type),
        [&](size_t dim) { return varies[output.map.getDimPosition(dim)]; }));
    if (!output.value || !allowance.allocate(result))
      return {};
    if (output.initial && !allowance.isPlan)
      copyElements(*output.initial, result);
    Cursor &cursor = output.cursor ? *output.cursor : body.addCursor({});
    cursor.array = *result.view(output.map, loops);
    body.store(output.value, cursor);
  }
  if (!run(body, simplify(loops, outputs[0].map, body.getCursors()), allowance))
    return {};
  return results;
}

static bool isLongFloatSum(linalg::LinalgOp op, ArrayRef<int64_t> loops) {
  AffineMap result = op.getIndexingMapsArray().back();
  int64_t terms = 1;
  for (auto [dim, extent] : llvm::enumerate(loops))
    terms *= result.isFunctionOfDim(dim) ? 1 : extent;
  auto findSum = [](Operation *inner) {
    return isa<arith::AddFOp, arith::SubFOp>(inner) ? WalkResult::interrupt()
                                                    : WalkResult::advance();
  };
  return terms > maxFloatTerms &&
         llvm::any_of(
             op->getResultTypes(),
             [](Type type) { return getElementTypeOrSelf(type).isF32(); }) &&
         op->walk(findSum).wasInterrupted();
}

/// A transpose, broadcast, flip or fill needs no copy.
static std::optional<Array> findView(linalg::LinalgOp op,
                                     const Operands &operands) {
  Block &block = *op.getBlock();
  AffineMap result = op.getIndexingMapsArray().back();
  auto argument = dyn_cast<BlockArgument>(block.back().getOperand(0));
  if (op->getNumResults() != 1 || !llvm::hasSingleElement(block) || !argument ||
      argument.getOwner() != &block || !result.isPermutation())
    return std::nullopt;
  OpOperand *source = op.getMatchingOpOperand(argument);
  auto found = operands.find(source->get());
  if (found == operands.end())
    return std::nullopt;
  return found->second.view(
      op.getMatchingIndexingMap(source).compose(inversePermutation(result)),
      *getKnownShape(op->getResult(0).getType()));
}

static Results evaluateLinalg(linalg::LinalgOp op, const Operands &operands,
                              Allowance &allowance) {
  if (!op.hasPureTensorSemantics() ||
      llvm::any_of(op.getOpOperandsMatchingBBargs(), [&](OpOperand *operand) {
        return op.payloadUsesValueFromOperand(operand) &&
               !operands.contains(operand->get());
      }))
    return {};
  SmallVector<int64_t> loops = op.getStaticLoopRanges();
  if (!getKnownShape(RankedTensorType::get(loops, Builder(op).getI8Type())) ||
      isLongFloatSum(op, loops))
    return {};
  SmallVector<Output> outputs;
  for (OpResult result : op->getResults()) {
    AffineMap map = op.getIndexingMapMatchingResult(result);
    outputs.push_back({result.getType(), map});
    if (!coversResult(map, *getKnownShape(result.getType()), loops) ||
        getUnusedDimsBitVector(map) != getUnusedDimsBitVector(outputs[0].map))
      return {};
  }
  if (std::optional<Array> view = findView(op, operands))
    return {*view};

  Body body(operands, loops);
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    if (!op.payloadUsesValueFromOperand(operand))
      continue;
    const Array &array = operands.at(operand->get());
    std::optional<Array> view =
        array.view(op.getMatchingIndexingMap(operand), loops);
    if (!view)
      return {};
    Cursor &cursor = body.addCursor(*view);
    if (!body.bind(op.getMatchingBlockArgument(operand), body.load(cursor)))
      return {};
    if (op.isDpsInit(operand)) {
      Output &output = outputs[op.getTiedOpResult(operand).getResultNumber()];
      output.cursor = &cursor;
      output.initial = &array;
    }
  }
  if (!body.add(*op.getBlock()))
    return {};
  for (auto [output, value] :
       llvm::zip(outputs, op.getBlock()->back().getOperands()))
    output.value = body.find(value);
  return finish(body, loops, outputs, allowance);
}

Results evaluateLoops(Operation *op, const Operands &operands,
                      Allowance &allowance) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return evaluateLinalg(structured, operands, allowance);
  Value value = op->getResult(0);
  Type type = value.getType();
  Extents loops = *getKnownShape(type);
  Body body(operands, loops);
  if (isa<tensor::GenerateOp>(op)) {
    Block &block = op->getRegion(0).front();
    for (BlockArgument index : block.getArguments())
      body.bind(index, body.getIndex(index.getArgNumber()));
    if (!body.add(block))
      return {};
    value = block.back().getOperand(0);
  } else if (!body.add(op)) {
    return {};
  }
  AffineMap map =
      AffineMap::getMultiDimIdentityMap(loops.size(), op->getContext());
  return finish(body, loops, Output{type, map, body.find(value)}, allowance);
}

} // namespace mlird::codegen
