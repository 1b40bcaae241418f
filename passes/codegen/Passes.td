//===- Passes.td - Passes for native code ------------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def LowerToLLVMPass : Pass<"lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lower any supported input to the LLVM dialect";
  let description = [{
    Runs `lower-to-linalg`, optimizes, bufferizes with deallocation, and exports
    each public function as `PREFIX_NAME` with MLIR's C interface.
  }];
  let options = [
    Option<"targetTriple", "target-triple", "std::string", "",
           "The target, by default x86_64-unknown-linux-gnu">,
    Option<"targetCpu", "target-cpu", "std::string", "",
           "The CPU, by default the target's baseline">,
    Option<"reassociate", "reassociate", "bool", "true",
           "Let floating-point sums be added in any order">,
    Option<"fuse", "fuse", "bool", "true",
           "Merge elementwise ops into the ops that use them">
  ];
}
