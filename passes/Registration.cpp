//===- Registration.cpp - Everything that passes/ offers ------------------===//

#include "passes/Registration.h"

#include "passes/LowerToLLVM.h"
#include "passes/Passes.h"
#include "passes/codegen/Passes.h"
#include "passes/codegen/Pipelines.h"
#include "passes/loops/SCF/Passes.h"
#include "passes/onnx/Registration.h"
#include "passes/plain/Passes.h"
#include "passes/stablehlo/Registration.h"
#include "passes/tf/Registration.h"
#include "passes/tflite/Registration.h"
#include "passes/tiling/Passes.h"
#include "passes/tiling/TransformOps.h"
#include "passes/workarounds/Passes.h"

#include "mlir/IR/DialectRegistry.h"

void mlird::registerDialects(mlir::DialectRegistry &registry) {
  onnx::registerDialects(registry);
  stablehlo::registerDialects(registry);
  tf::registerDialects(registry);
  tflite::registerDialects(registry);
  tiling::registerTransformOps(registry);
}

void mlird::registerPasses() {
  codegen::registerCodegenPasses();
  codegen::registerPipelines();
  loops::registerLoopsPasses();
  onnx::registerPasses();
  plain::registerPlainPasses();
  stablehlo::registerPasses();
  tf::registerPasses();
  tflite::registerPasses();
  tiling::registerTilingPasses();
  workarounds::registerWorkaroundsPasses();
  registerTopLevelPasses();
  registerPipelines();
}
