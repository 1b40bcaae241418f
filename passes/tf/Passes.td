//===- Passes.td - Passes on TensorFlow modules ------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def LowerGlobalsPass : Pass<"tf-lower-globals", "::mlir::ModuleOp"> {
  let summary = "Lower a SavedModel's variables to ml_program globals";
  let description = [{
    Each `tf_saved_model.global_tensor` and each named `tf.VarHandleOp` becomes
    an `ml_program.global`. An op on a variable becomes loads, ordinary tf ops
    and stores, and no resource handle is left.

    On the way, `tf_executor` graphs are flattened, a function is copied for
    each set of variables that it is called with, and private functions that
    nothing reaches are dropped.

    Hash tables and other resources are refused. After any error the module is
    as it was.
  }];
  let options = [
    Option<"ambiguous", "ambiguous", "::mlird::tf::Ambiguous",
           "::mlird::tf::Ambiguous::Error",
           "What to do with a handle that is chosen at run time",
           [{::llvm::cl::values(
             clEnumValN(::mlird::tf::Ambiguous::Error, "error",
                        "Report the variables it may be"),
             clEnumValN(::mlird::tf::Ambiguous::Dispatch, "dispatch",
                        "Switch over them at each use"))}]>,
    Option<"dropUnused", "drop-unused", "bool", "false",
           "Drop the global tensors that no function is bound to">
  ];
  let dependentDialects = ["::mlir::ml_program::MLProgramDialect",
                           "::mlird::tf::TFDialect"];
}

def TFToLinalgPass : Pass<"tf-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower TensorFlow ops to linalg and other upstream dialects";
  let description = [{
    Takes what `tf-lower-globals` leaves. Infers every rank and shape, makes
    integers signless, and gives one entry point for each exported name. One
    error lists all unsupported ops with their counts. After any error the
    module is as it was.
  }];
}
