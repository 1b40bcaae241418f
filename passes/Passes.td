//===- Passes.td - The passes over all front ends ----------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def LowerToLinalgPass : Pass<"lower-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower whichever front end the module holds to upstream dialects";
  let description = [{
    Runs `onnx-to-linalg`, `tfl-to-linalg`, `stablehlo-to-linalg`, or
    `tf-lower-globals` and `tf-to-linalg`. Any other module is left as it is.
  }];
}

def LowerToLLVMPass : Pass<"lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lower any supported input to the LLVM dialect";
  let description = [{
    Runs `lower-to-linalg`, optimizes, bufferizes with deallocation, and exports
    each public function as `PREFIX_NAME` with MLIR's C interface. Its
    [stages](../guides/native.md#stages) can also be run one by one.
  }];
  let options = [
    Option<"targetTriple", "target-triple", "std::string", "",
           "The target, by default x86_64-unknown-linux-gnu">,
    Option<"targetCpu", "target-cpu", "std::string", "",
           "The CPU, by default the target's baseline">,
    Option<"reassociate", "reassociate", "bool", "true",
           "Let floating-point sums be added in any order">,
    Option<"fuse", "fuse", "bool", "true",
           "Merge elementwise ops into the ops that use them">,
    Option<"remarks", "remarks", "bool", "false",
           "Say of each linalg op that is not vectorized why it is not">
  ];
}
