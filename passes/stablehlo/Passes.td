//===- Passes.td - Passes on StableHLO modules -------------*- tablegen -*-===//

include "passes/loops/Transforms/UnrollPass.td"

def AnalyzeLoopsPass : Pass<"stablehlo-analyze-loops", "::mlir::ModuleOp"> {
  let summary = "Mark each stablehlo.while with what is proven about it";
  let description = [{
    Sets `mlird.trip_count` on each loop whose count is proven, and removes it
    from the others. Likewise `mlird.overwritten` lists the buffers in a loop's
    state that it overwrites whole without reading them.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Give a remark for each finding">
  ];
}

def UnrollLoopsPass : UnrollPass<"stablehlo-unroll-loops", "::mlir::ModuleOp"> {
  let summary = "Unroll stablehlo.while loops of known trip count";
  let description = [{
    Unrolls in full, or by a factor with a remainder, innermost first. Calls are
    inlined into each copy, which is folded, and collectives get fresh channel
    ids. An attribute `mlird.unroll = N` sets the factor of one loop.
  }];
}

def StablehloToLinalgPass : Pass<"stablehlo-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower StableHLO to linalg and other upstream dialects";
  let description = [{
    Lowers the stablehlo and chlo ops, drops sharding hints and makes integers
    signless. One error lists all unsupported operators with their counts.
    After any error the module is as it was.
  }];
}
