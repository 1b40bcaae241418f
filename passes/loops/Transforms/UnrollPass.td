//===- UnrollPass.td - The options of unrolling passes -----*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class UnrollPass<string name, string anchor = ""> : Pass<name, anchor> {
  let options = [
    Option<"factor", "factor", "int64_t", "-1",
           "How many copies of the body the new loop has; -1 unrolls fully">,
    Option<"force", "force", "bool", "false",
           "Ignore max-trips, max-body-ops and max-total-ops">,
    Option<"wrapInTrivialLoop", "wrap-in-trivial-loop", "bool", "false",
           "After unrolling fully, wrap the copies in a loop that runs once">,
    Option<"prepare", "prepare", "bool", "true",
           "Move constants into a new loop, and drop the loop-carried values "
           "that it does not need">,
    Option<"maxTrips", "max-trips", "uint64_t", "64",
           "The largest trip count to unroll fully, and the largest factor">,
    Option<"maxBodyOps", "max-body-ops", "uint64_t", "800",
           "The most ops that a body may have, including its callees">,
    Option<"maxTotalOps", "max-total-ops", "uint64_t", "10000",
           "The most ops that all copies of a body may have together">,
    Option<"remarks", "remarks", "bool", "false",
           "Emit a remark for each loop that is not unrolled, saying why">
  ];
}
