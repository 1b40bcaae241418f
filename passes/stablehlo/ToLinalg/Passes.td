//===- Passes.td - The stablehlo-to-linalg pass ------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

def StablehloToLinalgPass : Pass<"stablehlo-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower StableHLO to linalg and other upstream dialects";
  let description = [{
    Lowers the stablehlo and chlo ops, drops sharding hints and makes integers
    signless. One error lists all unsupported operators with their counts.
    After any error the module is as it was.
  }];
}
