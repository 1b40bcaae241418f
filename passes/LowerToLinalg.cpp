//===- LowerToLinalg.cpp - Lowers any front end ---------------------------===//

#include "passes/Formats.h"
#include "passes/Passes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace mlird {

#define GEN_PASS_DEF_LOWERTOLINALGPASS
#include "passes/Passes.h.inc"

namespace {

struct LowerToLinalg : impl::LowerToLinalgPassBase<LowerToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override;
  void runOnOperation() override;
};

} // namespace

void LowerToLinalg::getDependentDialects(DialectRegistry &registry) const {
  OpPassManager passes(ModuleOp::getOperationName());
  for (const Format &format : getFormats())
    format.addPasses(passes);
  passes.getDependentDialects(registry);
}

void LowerToLinalg::runOnOperation() {
  const Format *format = findFormat(getOperation());
  if (!format)
    return markAllAnalysesPreserved();
  OpPassManager passes(ModuleOp::getOperationName());
  format->addPasses(passes);
  if (failed(runPipeline(passes, getOperation())))
    signalPassFailure();
}

} // namespace mlird
