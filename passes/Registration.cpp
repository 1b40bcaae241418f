//===- Registration.cpp - Everything that passes/ offers ------------------===//

#include "passes/Registration.h"

#include "passes/LowerToLinalg.h"
#include "passes/codegen/Passes.h"
#include "passes/loops/SCF/Passes.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/ToLinalg/Passes.h"
#include "passes/stablehlo/IR/Chlo.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/IR/Sdy.h"
#include "passes/stablehlo/ToLinalg/Passes.h"
#include "passes/stablehlo/Transforms/Passes.h"
#include "passes/tf/Registration.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/ToLinalg/Passes.h"
#include "passes/tflite/Transforms/Passes.h"
#include "passes/tiling/Passes.h"
#include "passes/tiling/TransformOps.h"

#include "mlir/IR/DialectRegistry.h"

void mlird::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<onnx::OnnxDialect>();
  registry.insert<chlo::ChloDialect, sdy::SdyDialect,
                  stablehlo::StablehloDialect>();
  tf::registerDialects(registry);
  registry.insert<tflite::TFLDialect>();
  tiling::registerTransformOps(registry);
}

void mlird::registerPasses() {
  codegen::registerCodegenPasses();
  loops::registerLoopsPasses();
  onnx::registerOnnxPasses();
  stablehlo::registerStablehloLoweringPasses();
  stablehlo::registerStablehloPasses();
  tf::registerPasses();
  tflite::registerTFLiteLoweringPasses();
  tflite::registerTFLitePasses();
  tiling::registerTilingPasses();
  registerLowerToLinalgPass();
}
