//===- Passes.td - Passes on scf loops ---------------------*- tablegen -*-===//

include "passes/loops/Transforms/UnrollPass.td"

def SCFUnrollLoopsPass : UnrollPass<"scf-unroll-loops"> {
  let summary = "Unroll scf.for and scf.while loops whose trip count is known";
  let description = [{
    Unrolls each loop fully, or by a factor with the remaining iterations after
    the new loop. Inner loops come first, and each copy of the body is folded.
    The attribute `mlird.unroll = N` on a loop sets the factor for that loop.
    The analysis follows calls, but the pass does not inline them.

    A loop is left unchanged if its trip count is unknown or it exceeds a limit
    below. The [guide to loops](../guides/loops.md) has the other cases.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect"];
}
