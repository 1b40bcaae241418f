//===- Passes.td - Passes on scf loops ---------------------*- tablegen -*-===//

include "passes/loops/Transforms/UnrollPass.td"

def SCFUnrollLoopsPass : UnrollPass<"scf-unroll-loops"> {
  let summary = "Unroll scf.for and scf.while loops of known trip count";
  let description = [{
    Unrolls in full, or by a factor with a remainder, innermost first, and folds
    each copy. An attribute `mlird.unroll = N` sets the factor of one loop.
    Calls are counted and looked through, but not inlined.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}
