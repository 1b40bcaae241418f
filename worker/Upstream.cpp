//===- Upstream.cpp - What mlir-opt and mlir-translate offer --------------===//

#include "mlird/Worker.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/InitAllTranslations.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

// Upstream has no header for these two, which need no test dialect.
namespace mlir {
void registerTestRoundtripSPIRV();
void registerTestRoundtripDebugSPIRV();
} // namespace mlir

void mlird::registerUpstream(mlir::DialectRegistry &registry) {
  mlir::registerAllPasses();
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllGPUToLLVMIRTranslations(registry);
}

void mlird::registerUpstreamTranslations() {
  mlir::registerAllTranslations();
  mlir::registerTestRoundtripSPIRV();
  mlir::registerTestRoundtripDebugSPIRV();
}
