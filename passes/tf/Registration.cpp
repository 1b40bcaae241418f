//===- Registration.cpp - The TensorFlow front end ------------------------===//

#include "passes/tf/Registration.h"

#include "passes/tf/IR/Executor.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/IR/SavedModel.h"
#include "passes/tf/Passes.h"

namespace mlird::tf {

#define GEN_PASS_REGISTRATION
#include "passes/tf/Passes.h.inc"

void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<executor::ExecutorDialect, SavedModelDialect, TFDialect,
                  TypeDialect>();
  registry.addExtension(declarePureOperators);
}

void registerPasses() { registerTensorFlowPasses(); }

} // namespace mlird::tf
