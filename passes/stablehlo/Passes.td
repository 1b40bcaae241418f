//===- Passes.td - Passes on StableHLO modules -------------*- tablegen -*-===//

include "passes/loops/Transforms/UnrollPass.td"

def AnalyzeLoopsPass : Pass<"stablehlo-analyze-loops", "::mlir::ModuleOp"> {
  let summary =
      "Annotate stablehlo.while loops with trip counts and overwritten buffers";
  let description = [{
    Sets the attribute `mlird.trip_count` on each loop whose number of
    iterations is proven, and removes it from the other loops. In the same way,
    `mlird.overwritten` lists the positions of the loop-carried tensors that the
    loop overwrites completely without reading them, which needs static shapes.

    The attributes are for you to read. Unrolling and lowering repeat the
    analysis, so they do not need this pass.
  }];
  let options = [
    Option<"remarks", "remarks", "bool", "false",
           "Emit a remark for each fact that the analysis proves">
  ];
}

def UnrollLoopsPass : UnrollPass<"stablehlo-unroll-loops", "::mlir::ModuleOp"> {
  let summary = "Unroll stablehlo.while loops whose trip count is known";
  let description = [{
    Works like `scf-unroll-loops`, but also inlines calls into each copy of the
    body and gives each copied collective a fresh channel id. A loop that holds
    a `send` or a `recv` is not unrolled.
  }];
}

def StablehloToLinalgPass : Pass<"stablehlo-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lower StableHLO to linalg and other upstream dialects";
  let description = [{
    This is `lower-to-linalg` for the [StableHLO and CHLO
    operators](stablehlo-operators.md). It takes tuples apart, and drops tokens
    and sharding hints. Collectives and callbacks are not supported.
  }];
}
