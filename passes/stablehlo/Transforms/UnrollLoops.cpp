//===- UnrollLoops.cpp - The stablehlo-unroll-loops pass ------------------===//

#include "passes/loops/Transforms/Unroll.h"
#include "passes/stablehlo/Analysis/Loops.h"
#include "passes/stablehlo/Passes.h"
#include "passes/stablehlo/Transforms/WhileBuilder.h"

namespace mlird::stablehlo {

#define GEN_PASS_DEF_UNROLLLOOPSPASS
#include "passes/stablehlo/Passes.h.inc"

namespace {

struct UnrollLoops : impl::UnrollLoopsPassBase<UnrollLoops> {
  using Base::Base;
  friend loops::UnrollOptions;

  void runOnOperation() override {
    loops::Program program(getOperation(), getLoopSemantics());
    if (failed(loops::unrollLoops(program, *createWhileBuilder(getOperation()),
                                  loops::UnrollOptions::from(*this), remarks)))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlird::stablehlo
