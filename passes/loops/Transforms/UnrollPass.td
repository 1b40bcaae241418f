//===- UnrollPass.td - The options of unrolling passes -----*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class UnrollPass<string name, string anchor = ""> : Pass<name, anchor> {
  let options = [
    Option<"factor", "factor", "int64_t", "-1",
           "Copies of the body in the new loop, or -1 to unroll in full">,
    Option<"force", "force", "bool", "false",
           "Ignore max-trips, max-body-ops and max-total-ops">,
    Option<"wrapInTrivialLoop", "wrap-in-trivial-loop", "bool", "false",
           "Put the copies of a full unrolling in a loop of one trip">,
    Option<"prepare", "prepare", "bool", "true",
           "Sink constants into the new loop and simplify its state">,
    Option<"maxTrips", "max-trips", "uint64_t", "64",
           "The most trips to unroll in full, and the greatest factor">,
    Option<"maxBodyOps", "max-body-ops", "uint64_t", "800",
           "The most ops in a body, counted through calls">,
    Option<"maxTotalOps", "max-total-ops", "uint64_t", "10000",
           "The most ops in all copies of a body">,
    Option<"remarks", "remarks", "bool", "false",
           "Say why each loop that stays does">
  ];
}
