//===- Coverage.cpp - What the slices in a loop touch ---------------------===//

#include "passes/stablehlo/Analysis/Coverage.h"

#include "passes/stablehlo/Analysis/LoopWalker.h"
#include "passes/stablehlo/IR/ControlOps.h"

using namespace mlir;

namespace mlird::stablehlo {

static constexpr int64_t maxOpsPerLoop = int64_t(1) << 20;

/// For a value that boxes were found in, so that its shape is static.
static ArrayRef<int64_t> getShape(Value value) {
  return cast<RankedTensorType>(value.getType()).getShape();
}

static std::optional<Sweep> findSweep(const SliceTrace &slice) {
  std::optional<Sweep> sweep;
  for (auto [from, to] :
       llvm::zip(slice.boxes, llvm::drop_begin(slice.boxes))) {
    for (int64_t axis : llvm::seq(std::ssize(from.start))) {
      if (from.start[axis] == to.start[axis])
        continue;
      Sweep move{axis, from.start[axis] < to.start[axis]};
      if (sweep && sweep != move)
        return std::nullopt;
      sweep = move;
    }
  }
  if (!areFilling(slice.boxes, getShape(slice.op->getOperand(0))))
    return std::nullopt;
  return sweep;
}

Coverage CoverageAnalysis::walk(Operation *op, bool wantsAll) {
  std::optional<loops::Loop> loop = program.getSemantics().matchLoop(op);
  if (!loop || !isa<WhileOp>(op) || opsLeft <= 0)
    return {};
  int64_t granted = std::min(opsLeft, maxOpsPerLoop), unused = granted;
  std::optional<LoopTrace> trace = traceLoop(*loop, program, unused, wantsAll);
  opsLeft -= granted - unused;
  if (!trace)
    return {};

  Coverage coverage;
  for (const SliceTrace &slice : trace->slices)
    if (slice.isAlwaysKnown)
      coverage.slices.push_back({slice.op, slice.location, findSweep(slice)});
  for (auto [index, buffer] : llvm::enumerate(trace->buffers))
    if (!buffer.writes.empty() &&
        areFilling(buffer.writes, getShape(loop->inits[index])))
      coverage.buffers.push_back({static_cast<unsigned>(index), buffer.isRead});
  return coverage;
}

Coverage CoverageAnalysis::analyze(Operation *loop) {
  return walk(loop, /*wantsAll=*/true);
}

SmallVector<int64_t>
CoverageAnalysis::findUnneededInitialValues(Operation *loop) {
  SmallVector<int64_t> indices;
  for (const OverwrittenBuffer &buffer : walk(loop, /*wantsAll=*/false).buffers)
    if (!buffer.isRead)
      indices.push_back(buffer.index);
  return indices;
}

void markOverwrittenBuffers(loops::Program &program) {
  CoverageAnalysis analysis(program);
  program.getRoot()->walk([&](WhileOp loop) {
    SmallVector<int64_t> indices = analysis.findUnneededInitialValues(loop);
    if (indices.empty())
      loop->removeDiscardableAttr(overwrittenAttrName);
    else
      loop->setDiscardableAttr(
          overwrittenAttrName,
          DenseI64ArrayAttr::get(loop.getContext(), indices));
  });
}

} // namespace mlird::stablehlo
