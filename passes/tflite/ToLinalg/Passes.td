//===- Passes.td - The tfl-to-linalg pass ------------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def TFLToLinalgPass : Pass<"tfl-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower TFLite to linalg and other upstream dialects";
  let description = [{
    Lowers the tfl ops, makes integers signless and names each entry point by
    its signature key. One error lists all unsupported operators with their
    counts. After any error the module is as it was.
  }];
}
