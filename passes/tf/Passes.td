//===- Passes.td - Passes on TensorFlow modules ------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def LowerGlobalsPass : Pass<"tf-lower-globals", "::mlir::ModuleOp"> {
  let summary = "Lower a SavedModel's variables to ml_program globals";
  let description = [{
    Each `tf_saved_model.global_tensor` and each named `tf.VarHandleOp` becomes
    an `ml_program.global`. An op on a variable becomes loads, ordinary tf ops
    and stores, so that no resource handle is left.

    The pass also flattens `tf_executor` graphs, copies a function for each set
    of variables that it is called with, and removes unreachable private
    functions.

    It refuses resources other than variables, such as hash tables, and
    TensorFlow 1 control flow. If the pass fails, it leaves the module
    unchanged.
  }];
  let options = [
    Option<"ambiguous", "ambiguous", "::mlird::tf::Ambiguous",
           "::mlird::tf::Ambiguous::Error",
           "What to do if a handle may refer to several variables",
           [{::llvm::cl::values(
             clEnumValN(::mlird::tf::Ambiguous::Error, "error",
                        "Fail, and list those variables"),
             clEnumValN(::mlird::tf::Ambiguous::Dispatch, "dispatch",
                        "Choose between them at run time"))}]>,
    Option<"dropUnused", "drop-unused", "bool", "false",
           "Remove the global tensors that no function is bound to">
  ];
  let dependentDialects = ["::mlir::ml_program::MLProgramDialect",
                           "::mlird::tf::TFDialect"];
}

def TFToLinalgPass : Pass<"tf-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower TensorFlow ops to linalg and other upstream dialects";
  let description = [{
    Lowers the [TensorFlow operators](tensorflow-operators.md), infers every
    rank and shape, and creates one public function for each exported name. It
    does not handle variables or `tf_executor` graphs, so run `tf-lower-globals`
    first. Strings are not supported.
  }];
}
