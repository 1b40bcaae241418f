//===- Passes.td - The pass over all front ends ------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def LowerToLinalgPass : Pass<"lower-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower whichever front end the module holds to upstream dialects";
  let description = [{
    Runs `onnx-to-linalg`, `tfl-to-linalg`, `stablehlo-to-linalg`, or
    `tf-lower-globals` and `tf-to-linalg`. Any other module is left as it is.
  }];
}
