//===- Registration.cpp - The StableHLO front end -------------------------===//

#include "passes/stablehlo/Registration.h"

#include "passes/stablehlo/IR/Chlo.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/IR/Sdy.h"
#include "passes/stablehlo/Passes.h"

namespace mlird::stablehlo {

#define GEN_PASS_REGISTRATION
#include "passes/stablehlo/Passes.h.inc"

void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<chlo::ChloDialect, sdy::SdyDialect, StablehloDialect>();
  registry.addExtension(declarePureOperators);
}

void registerPasses() { registerStablehloPasses(); }

} // namespace mlird::stablehlo
