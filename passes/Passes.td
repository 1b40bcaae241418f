//===- Passes.td - The passes over all front ends ----------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def FixInputsPass : Pass<"fix-inputs", "::mlir::ModuleOp"> {
  let summary = "Give a model's inputs fixed shapes or values";
  let description = [{
    `--input-shape` and `--input-value` run this pass before the pipeline.
    [Inputs and outputs of a model](../guides/model-inputs.md) has the rules. It
    works on every front end and on upstream's dialects.

    In the options, write a comma, a space, a quote, a bracket or a `%` as `%`
    and two hexadecimal digits, as in `values=axes=0%2C1`.
  }];
  let options = [
    ListOption<"shapes", "shapes", "std::string",
               "The inputs that get a shape, each as NAME=1x3x224x224">,
    ListOption<"values", "values", "std::string",
               "The inputs that become constants, each as NAME=16000">
  ];
}

def LowerToLinalgPass : Pass<"lower-to-linalg", "::mlir::ModuleOp"> {
  let summary =
      "Lower ONNX, TensorFlow, TFLite or StableHLO to upstream dialects";
  let description = [{
    Detects the model's format and runs `onnx-to-linalg`, `tfl-to-linalg`,
    `stablehlo-to-linalg`, or `tf-lower-globals` followed by `tf-to-linalg`. A
    module in none of these formats is left unchanged. A module that mixes
    formats is not supported.

    The result is `linalg` on tensors with signless integers, which stock
    `mlir-opt` can read. Matrix products and convolutions become
    `linalg.generic`, not named ops such as `linalg.matmul`. A condition that
    cannot be checked at compile time becomes a `cf.assert`. The arguments and
    results of an entry point keep the model's names, signedness and quantization
    [as attributes](../guides/model-inputs.md#in-the-ir).

    If the model has unsupported operators, one error lists all of them with
    their counts. If one of the passes above fails, it leaves the module
    unchanged.
  }];
}

def LowerToLLVMPass : Pass<"lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lower any supported input to the LLVM dialect";
  let description = [{
    Runs `lower-to-linalg`, fuses and vectorizes ops, replaces tensors with
    buffers, and exports each public function as `PREFIX_NAME` with MLIR's C
    interface. `--emit obj` and `--emit llvm` do this for you, so name the pass
    only to set its options or to read its output.

    The code runs on one thread: `scf.forall` becomes a sequential loop. Ops
    that need MLIR's runtime library, such as `vector.print`, are refused.
  }];
  let options = [
    Option<"targetTriple", "target-triple", "std::string", "",
           "The target triple, by default x86_64-unknown-linux-gnu">,
    Option<"targetCpu", "target-cpu", "std::string", "",
           "LLVM's name for the CPU, by default the target's baseline">,
    Option<"reassociate", "reassociate", "bool", "true",
           "Allow floating-point sums to be added in any order">,
    Option<"fuse", "fuse", "bool", "true",
           "Fuse elementwise ops into the ops that use them">,
    Option<"remarks", "remarks", "bool", "false",
           "Emit a remark for each op that is not vectorized, saying why">
  ];
}
