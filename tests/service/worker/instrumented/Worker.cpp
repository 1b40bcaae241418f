//===- Worker.cpp - A small worker to build with instrumentation ----------===//

#include "mlird/Worker.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

#include <climits>

using namespace mlir;

namespace {
/// Does the harm that an attribute of the module names.
struct ProbePass : PassWrapper<ProbePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ProbePass)
  StringRef getArgument() const override { return "probe"; }

  void runOnOperation() override {
    ModuleOp module = getOperation(); // LINE: job
    std::vector<int> numbers(4, INT_MAX);
    volatile int *end = numbers.data() + numbers.size();
    int *volatile nowhere = nullptr;
    if (module->hasAttr("probe.heap"))
      *end = 1; // LINE: heap
    if (module->hasAttr("probe.null"))
      *nowhere = 1; // LINE: null
    if (module->hasAttr("probe.integer"))
      numbers[0] += numbers[1]; // LINE: integer
  }
};
} // namespace

int main(int argc, char **argv) {
  PassRegistration<ProbePass>(); // LINE: start
  DialectRegistry registry;
  return mlird::workerMain(argc, argv, registry, {}, {}, nullptr);
}
