//===- Advice.cpp - Steps for the ops that cannot be lowered --------------===//

#include "passes/stablehlo/IR/Advice.h"

#include "passes/stablehlo/IR/ControlOps.h"

using namespace mlir;

namespace mlird::stablehlo {

static constexpr JaxAdvice::Kind targetKinds[] = {
    {"^xla_(ffi_|buffer_)?(partitioned_)?python_",
     "a callback into Python; take out jax.debug, io_callback and "
     "pure_callback"},
    {"^tpu_custom_call$|mosaic|triton",
     "a Pallas kernel; pass interpret=True to pallas_call, or write it with "
     "jax.numpy"},
    {"^(cu|hip)(_|hybrid|solver|blas|sparse|dnn)|^__(cu|gpu)",
     "a GPU library; export with platforms=['cpu']"},
    {"^lapack_",
     "a LAPACK routine that mlird lacks; compute it outside the exported "
     "function"},
    {"^tf\\.", "a call into TensorFlow; write it with jax.numpy"},
};

static constexpr JaxAdvice::Kind opKinds[] = {
    {"^(all_|async_|collective_|reduce_scatter$|cross-replica-sum$)",
     "it exchanges data between devices; export the function for one device, "
     "without pmap or shard_map"},
    {"^(manual_computation|partition_id|replica_id)$",
     "it is for one of several devices; export the function without pmap or "
     "shard_map"},
    {"^ragged_dot$", "it is for a GPU or a TPU; export with platforms=['cpu']"},
    {"^(infeed|outfeed|send|recv)$",
     "it exchanges data with the host; take out callbacks, and pass the data "
     "as arguments and results"},
};

StringRef JaxAdvice::adviseOn(Operation *op) const {
  if (auto call = dyn_cast<CustomCallOp>(op))
    return findAdvice(targetKinds, call.getCallTargetName());
  return findAdvice(opKinds, op->getName().stripDialect());
}

} // namespace mlird::stablehlo
