//===- Passes.td - Workarounds as passes -------------------*- tablegen -*-===//

include "passes/workarounds/StepPass.td"

// Workarounds.h names the bug of upstream that each of these avoids.

def RefuseUnknownDialectsPass : StepPass<"workaround-refuse-unknown-dialects"> {
  let summary = "Give an error for an op of an unregistered dialect";
  let description = [{
    Some of upstream's passes, such as `inline`, crash on one.
  }];
}

def CheckDimOpsPass : StepPass<"workaround-check-dim-ops"> {
  let summary = "Give an error for a dim op whose index is out of range";
  let description = [{
    Such an op verifies, and then crashes the code that works out sizes.
  }];
}

def RefuseMiscompiledOpsPass : StepPass<"workaround-refuse-miscompiled-ops"> {
  let summary = "Give an error for an op that would get wrong code";
  let description = [{
    These are an `arith.truncf` with a rounding mode other than
    `to_nearest_even`, and a load or store of a vector whose elements are padded
    in memory.
  }];
}

def RepairControlFlowPass : StepPass<"workaround-repair-control-flow"> {
  let summary = "Rewrite the control flow that upstream lowers wrongly";
  let description = [{
    Numbers the cases of `scf.index_switch` from 0, widens a narrow variable of
    `scf.for`, and inlines a `memref.alloca_scope` that allocates nothing.
  }];
}

def DefuseScalarFoldersPass : StepPass<"workaround-defuse-scalar-folders"> {
  let summary = "Rewrite the ops whose folders give wrong values";
  let description = [{
    Expands complex ops to real ones, keeps `math.atan2` from seeing two zeros,
    and converts integers to bf16 by way of f32.
  }];
}

def ExpandScalarOpsPass : StepPass<"workaround-expand-scalar-ops"> {
  let summary = "Rewrite the scalar ops that upstream lowers wrongly";
  let description = [{
    Expands `math.isnormal`, `math.clampf` and `index.ceildivs` to `arith` ops.
  }];
}

def CanonicalizePass : StepPass<"workaround-canonicalize"> {
  let summary =
      "Canonicalize with only the patterns that are known to be right";
  let description = [{
    Stands in for `canonicalize`. Run `workaround-defuse-scalar-folders` first.
  }];
}

def FreeBuffersEarlyPass : StepPass<"workaround-free-buffers-early"> {
  let summary = "Move each memref.dealloc up to its buffer's last use";
  let description = [{
    Stands in for `optimize-allocation-liveness`. It leaves a buffer alone if an
    alias of it may escape.
  }];
}

def LowerViewsPass : StepPass<"workaround-lower-views"> {
  let summary = "Turn views of memrefs into memref.reinterpret_cast";
  let description = [{
    Stands in for `expand-strided-metadata` on `memref.subview`,
    `memref.expand_shape` and `memref.collapse_shape`.
  }];
}

def LowerExpm1Pass : StepPass<"workaround-lower-expm1"> {
  let summary = "Turn math.expm1 into a call of libm";
  let description = [{
    Upstream's `exp(x) - 1` loses every digit of a small `x`.
  }];
}

def FreeInDefaultSpacePass : StepPass<"workaround-free-in-default-space"> {
  let summary = "Cast a buffer to the default memory space before it is freed";
  let description = [{
    Upstream would hand `free` a pointer into another space, which is invalid.
  }];
}

def LowerAllocaScopesPass : StepPass<"workaround-lower-alloca-scopes"> {
  let summary = "Inline each memref.alloca_scope";
  let description = [{
    The stack is saved before its ops and restored after them.
  }];
}
