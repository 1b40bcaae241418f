//===- Registration.cpp - The TFLite front end ----------------------------===//

#include "passes/tflite/Registration.h"

#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/Passes.h"

namespace mlird::tflite {

#define GEN_PASS_REGISTRATION
#include "passes/tflite/Passes.h.inc"

void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<TFLDialect>();
  registry.addExtension(declarePureOperators);
}

void registerPasses() { registerTFLitePasses(); }

} // namespace mlird::tflite
