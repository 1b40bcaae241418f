//===- Passes.td - Passes on ONNX modules ------------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def OnnxToLinalgPass : Pass<"onnx-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower an ONNX model to linalg and other upstream dialects";
  let description = [{
    Infers every shape, folds shape computations and makes integers signless.
    One error lists all unsupported operators with their counts. After any
    error the module is as it was.
  }];
}
