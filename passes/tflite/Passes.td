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

def TFLToLinalgPass : Pass<"tfl-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower TFLite to linalg and other upstream dialects";
  let description = [{
    Lowers the tfl ops, makes integers signless and names each entry point by
    its signature key. One error lists all unsupported operators with their
    counts. After any error the module is as it was.
  }];
}
