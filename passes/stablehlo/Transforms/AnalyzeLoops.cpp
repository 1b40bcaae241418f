//===- AnalyzeLoops.cpp - The stablehlo-analyze-loops pass ----------------===//

#include "passes/loops/Analysis/TripCount.h"
#include "passes/stablehlo/Analysis/Coverage.h"
#include "passes/stablehlo/Analysis/Loops.h"
#include "passes/stablehlo/Analysis/Scalars.h"
#include "passes/stablehlo/Passes.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mlird::stablehlo {

#define GEN_PASS_DEF_ANALYZELOOPSPASS
#include "passes/stablehlo/Passes.h.inc"

constexpr StringLiteral tripCountName = "mlird.trip_count";

static void remarkOnCount(const loops::Loop &loop,
                          const loops::LoopFacts &facts) {
  InFlightDiagnostic remark = emitRemark(loop.op->getLoc());
  if (!facts.trips) {
    remark << (facts.isEndless ? "the loop never ends"
                               : "the trip count is unknown");
    return;
  }
  remark << "the trip count is " << *facts.trips;
  if (std::optional<unsigned> index = facts.counterIndex) {
    const loops::Counter &counter = *facts.counters[*index];
    bool isSigned = holdsSignedIntegers(loop.state[*index].getType());
    remark << ": state #" << *index << " starts at "
           << llvm::toString(counter.start, 10, isSigned) << " and steps by "
           << counter.step.getSExtValue();
  }
}

static void remarkOnCoverage(Operation *loop, const Coverage &coverage) {
  for (const SliceFacts &slice : coverage.slices) {
    emitRemark(
        slice.location,
        "the start of this slice is a constant once the loop is unrolled");
    if (slice.sweep)
      emitRemark(slice.location)
          << "this slice walks its whole operand along dimension "
          << slice.sweep->dimension
          << (slice.sweep->isForward ? ", forwards" : ", backwards");
  }
  for (const OverwrittenBuffer &buffer : coverage.buffers)
    emitRemark(loop->getLoc())
        << "state #" << buffer.index << " is overwritten whole, "
        << (buffer.isRead ? "but may be read first"
                          : "and its initial value is not needed");
}

namespace {

struct AnalyzeLoops : impl::AnalyzeLoopsPassBase<AnalyzeLoops> {
  using Base::Base;

  void runOnOperation() override {
    loops::Program program(getOperation(), getLoopSemantics());
    markOverwrittenBuffers(program);
    CoverageAnalysis coverage(program);
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      std::optional<loops::Loop> loop = getLoopSemantics().matchLoop(op);
      if (!loop)
        return;
      loops::LoopFacts facts = loops::analyzeLoop(*loop, program);
      if (facts.trips)
        op->setAttr(tripCountName, Builder(op).getI64IntegerAttr(*facts.trips));
      else
        op->removeAttr(tripCountName);
      if (remarks) {
        remarkOnCount(*loop, facts);
        remarkOnCoverage(op, coverage.analyze(op));
      }
    });
  }
};

} // namespace
} // namespace mlird::stablehlo
