//===- Passes.td - Passes on TFLite graphs -----------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def OptimizePass : Pass<"tfl-optimize", "::mlir::ModuleOp"> {
  let summary = "Rewrite a TFLite graph to fewer ops that compute the same";
  let description = [{
    Merges transposes, reshapes and slices, drops broadcasts and identities,
    fuses biases, scales and activations into layers, and folds constants.
    A result that TFLite's builtin kernels compute as finite keeps its value up
    to rounding, also for inputs with NaN and infinities.
  }];
  let dependentDialects = ["::mlird::tflite::TFLDialect"];
  let options = [
    Option<"fastMath", "fast-math", "bool", "false",
           "Also make rewrites that hold only without NaN, infinities and "
           "overflow">,
    Option<"remarks", "remarks", "bool", "false",
           "Give a remark for each rewrite, and op counts before and after">
  ];
}
