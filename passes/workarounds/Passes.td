//===- Passes.td - Workarounds as passes -------------------*- tablegen -*-===//

include "passes/workarounds/StepPass.td"

// Workarounds.h names the bug of upstream that each of these avoids.

def RefuseUnknownDialectsPass : StepPass<"workaround-refuse-unknown-dialects"> {
  let summary = "Report an error for an op of an unregistered dialect";
  let description = [{
    Some upstream passes, such as `inline`, crash on such an op.
  }];
}

def CheckDimOpsPass : StepPass<"workaround-check-dim-ops"> {
  let summary = "Report an error for a dim op whose index is out of range";
  let description = [{
    Such a `tensor.dim` or `memref.dim` passes the verifier, and then crashes
    upstream's code that computes sizes. Only constant indices are checked.
  }];
}

def RefuseMiscompiledOpsPass : StepPass<"workaround-refuse-miscompiled-ops"> {
  let summary = "Report an error for an op that upstream would miscompile";
  let description = [{
    These are an `arith.truncf` with a rounding mode other than
    `to_nearest_even`, and a load or store of a vector whose elements are padded
    in memory, such as a vector of `i1`.
  }];
}

def RepairControlFlowPass : StepPass<"workaround-repair-control-flow"> {
  let summary = "Rewrite the control flow that upstream miscompiles";
  let description = [{
    Renumbers the cases of `scf.index_switch` from 0, because upstream compares
    only 32 bits. Widens a narrow induction variable of `scf.for`, which could
    overflow. Inlines a `memref.alloca_scope` that allocates nothing.
  }];
}

def DefuseScalarFoldersPass : StepPass<"workaround-defuse-scalar-folders"> {
  let summary = "Rewrite the ops that upstream's folders get wrong";
  let description = [{
    Expands complex ops into real ones, keeps `math.atan2` from being folded on
    two zeros, and converts integers to bf16 by way of f32. It must run before
    any greedy rewrite or dialect conversion, because both fold.
  }];
}

def ExpandScalarOpsPass : StepPass<"workaround-expand-scalar-ops"> {
  let summary = "Rewrite the scalar ops that upstream miscompiles";
  let description = [{
    Expands `math.isnormal`, `math.clampf` and `index.ceildivs` into `arith`
    ops.
  }];
}

def CanonicalizePass : StepPass<"workaround-canonicalize"> {
  let summary =
      "Canonicalize with only the patterns that are known to be correct";
  let description = [{
    Replaces upstream's `canonicalize`, some of whose patterns change values.
    Run `workaround-defuse-scalar-folders` first.
  }];
}

def FreeBuffersEarlyPass : StepPass<"workaround-free-buffers-early"> {
  let summary = "Move each memref.dealloc up to the last use of its buffer";
  let description = [{
    Replaces upstream's `optimize-allocation-liveness`, which crashes if an
    alias of a buffer leaves its block. This pass leaves such a buffer alone.
  }];
}

def LowerViewsPass : StepPass<"workaround-lower-views"> {
  let summary = "Turn views of memrefs into memref.reinterpret_cast";
  let description = [{
    Replaces upstream's `expand-strided-metadata` for `memref.subview`,
    `memref.expand_shape` and `memref.collapse_shape`, some forms of which that
    pass gets wrong.
  }];
}

def LowerExpm1Pass : StepPass<"workaround-lower-expm1"> {
  let summary = "Turn math.expm1 into a call of libm";
  let description = [{
    Upstream computes `exp(x) - 1`, which loses every digit of a small `x`.
  }];
}

def FreeInDefaultSpacePass : StepPass<"workaround-free-in-default-space"> {
  let summary = "Cast a buffer to the default memory space before it is freed";
  let description = [{
    Upstream would call `free` with a pointer into another memory space, which
    is invalid IR.
  }];
}

def LowerAllocaScopesPass : StepPass<"workaround-lower-alloca-scopes"> {
  let summary = "Inline each memref.alloca_scope";
  let description = [{
    The stack pointer is saved before the scope's ops and restored after them.
    Upstream's lowering produces invalid IR if the scope holds a loop.
  }];
}
