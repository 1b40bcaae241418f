//===- Passes.td - Passes on ONNX modules ------------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def OnnxToLinalgPass : Pass<"onnx-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower an ONNX model to linalg and other upstream dialects";
  let description = [{
    This is `lower-to-linalg` for the [ONNX operators](onnx-operators.md). It
    infers every shape, ignoring the sizes that the model declares for its
    outputs, and folds computations on shapes. Strings and maps are not
    supported.
  }];
}
