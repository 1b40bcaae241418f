//===- Passes.td - Passes on TFLite graphs -----------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def OptimizePass : Pass<"tfl-optimize", "::mlir::ModuleOp"> {
  let summary = "Rewrite a TFLite graph to compute the same with fewer ops";
  let description = [{
    Merges transposes, reshapes and slices, removes broadcasts and identities,
    fuses biases, scales and activations into layers, and folds constants. Any
    result that TFLite's builtin kernels compute as finite keeps its value up to
    rounding, even if the inputs hold NaN or infinities.

    The pass leaves unranked ops and the arithmetic of quantized ops alone. The
    [TFLite guide](../guides/tflite.md) lists the rewrites.
  }];
  let dependentDialects = ["::mlird::tflite::TFLDialect"];
  let options = [
    Option<"fastMath", "fast-math", "bool", "false",
           "Also apply the rewrites that assume no NaN, infinity or "
           "overflow">,
    Option<"remarks", "remarks", "bool", "false",
           "Emit a remark for each rewrite, and op counts before and after">
  ];
}

def TFLToLinalgPass : Pass<"tfl-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower a TFLite model to linalg and other upstream dialects";
  let description = [{
    This is `lower-to-linalg` for the [TFLite operators](tflite-operators.md).
    Each entry point is named after its signature key, and takes and returns
    quantized tensors as their storage integers. Most custom ops are not
    supported.
  }];
}
