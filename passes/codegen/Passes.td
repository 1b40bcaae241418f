//===- Passes.td - The steps of lower-to-llvm --------------*- tablegen -*-===//

include "passes/workarounds/StepPass.td"

// In Target/

def SetTargetPass : StepPass<"codegen-set-target"> {
  let summary = "Note the target and the symbol prefix in the module";
  let description = [{
    Later steps read them from the attributes `mlird.target_triple`,
    `mlird.target_cpu`, `mlird.target_features` and `mlird.symbol_prefix`. An
    unknown target is an error, and so is an option that disagrees with an
    attribute.
  }];
  let options = [
    Option<"targetTriple", "target-triple", "std::string", "",
           "The target, by default x86_64-unknown-linux-gnu">,
    Option<"targetCpu", "target-cpu", "std::string", "",
           "The CPU, by default the target's baseline">
  ];
}

// In Graph/

def PrepareConstantsPass : StepPass<"codegen-prepare-constants"> {
  let summary = "Check resources, and respell constants that lower badly";
  let description = [{
    A small resource becomes a dense constant, which can be folded. A large
    splat becomes a `linalg.fill`, which takes no room in the object.
  }];
}

def DecomposeTensorOpsPass : StepPass<"codegen-decompose-tensor-ops"> {
  let summary =
      "Rewrite tensor ops that cannot be bufferized or made into loops";
  let description = [{
    These are `tensor.concat`, `tensor.bitcast`, `linalg.pack`, `linalg.unpack`,
    `linalg.softmax` and `ub.poison`. It also checks that no `tensor.pad` has a
    negative amount.
  }];
}

def MergeEqualOpsPass : StepPass<"codegen-merge-equal-ops"> {
  let summary = "Eliminate common subexpressions in linear time";
  let description = [{
    Stands in for `cse`, which hashes an op without its regions, and so compares
    in pairs all the branches on one condition.
  }];
}

def FuseElementwisePass : StepPass<"codegen-fuse-elementwise"> {
  let summary = "Merge an elementwise op on tensors into its only user";
  let description = [{
    It does not where an element would be computed twice, as under a broadcast
    or in a loop, or where the merged op would have over 48 ops or 10 operands.
  }];
}

// In Memory/

def ClassifyMemrefsPass : StepPass<"codegen-classify-memrefs"> {
  let summary = "Note what the module does with memrefs of its own";
  let description = [{
    Sets the attribute `mlird.memrefs` to `none`, `unfreed` or `freed`, for
    `codegen-bufferize` and `codegen-lower-deallocations`. It has to see the
    module before other steps add memrefs.
  }];
}

def DeclareGlobalAccessPass : StepPass<"codegen-declare-global-access"> {
  let summary = "Replace ml_program globals with constants or calls";
  let description = [{
    A global that is stored to goes behind functions that are only declared, so
    that bufferization cannot see into them.
  }];
}

def NormalizeControlFlowPass : StepPass<"codegen-normalize-control-flow"> {
  let summary = "Leave bufferization fewer kinds of control flow";
  let description = [{
    Rewrites `scf.forall` as `scf.for`, and a select of whole tensors as
    `scf.if`.
  }];
}

def BufferizePass : StepPass<"codegen-bufferize"> {
  let summary =
      "Replace tensors with buffers, and free each after its last use";
  let description = [{
    An op writes in place if nothing reads its buffer afterwards. A function
    that allocates or returns memrefs itself is left with
    `bufferization.dealloc` ops, unless the module frees its own.
  }];
}

def LowerDeallocationsPass : StepPass<"codegen-lower-deallocations"> {
  let summary = "Lower bufferization.dealloc ops";
  let description = [{
    Runs `bufferization-lower-deallocations`. If `mlird.memrefs` is `unfreed`,
    it also simplifies the ops first, and frees buffers early afterwards. It
    removes that attribute.
  }];
}

def DefineGlobalAccessPass : StepPass<"codegen-define-global-access"> {
  let summary = "Give the functions that load and store globals their bodies";
  let description = [{
    These are the functions of `codegen-declare-global-access`. They manage
    their own memory, so this comes after bufferization.
  }];
}

def ExpandStridedCopiesPass : StepPass<"codegen-expand-strided-copies"> {
  let summary = "Turn a memref.copy that is not contiguous into linalg.copy";
  let description = [{
    Upstream would call MLIR's runtime library, which native code does not link.
  }];
}

// In Kernels/

def OutlineKernelsPass : StepPass<"codegen-outline-kernels"> {
  let summary = "Move the linalg ops of a long function into functions";
  let description = [{
    Ops that are alike share one function. It takes only ops on buffers, from a
    function that has at least 12 of them, since LLVM's time grows faster than a
    function does.
  }];
}

def VectorizeReductionsPass : StepPass<"codegen-vectorize-reductions"> {
  let summary = "Turn reductions on buffers into tiled loops on vectors";
  let description = [{
    The vectors are as wide as the registers of the module's target. Long f32
    sums are added in blocks, also where they cannot be vectorized. Other linalg
    ops are left as they are.
  }];
  let options = [
    Option<"reassociate", "reassociate", "bool", "true",
           "Let floating-point sums be added in any order">,
    Option<"remarks", "remarks", "bool", "false",
           "Say of each linalg op that is not vectorized why it is not">
  ];
}

// In ToLLVM/

def MarkEntryPointsPass : StepPass<"codegen-mark-entry-points"> {
  let summary = "Mark public functions as entry points";
  let description = [{
    It also renames every definition, so that one named `exp` is not taken for
    libm's, and erases transform scripts.
  }];
}

def WrapEntryPointsPass : StepPass<"codegen-wrap-entry-points"> {
  let summary = "Put a function that C can call in front of each entry point";
  let description = [{
    That function checks the descriptors of the inputs. Scalars are passed as
    the target's C does, there and in calls of external functions.
  }];
}

def LowerTinyFloatsPass : StepPass<"codegen-lower-tiny-floats"> {
  let summary = "Compute floats under 16 bits in f32";
  let description = [{
    Each cast to or from one becomes a call of a function that works on its
    bits. It takes only scalars.
  }];
}

def LowerSpecialMathPass : StepPass<"codegen-lower-special-math"> {
  let summary = "Lower the math ops that upstream has no lowering for";
  let description = [{
    `math.isinf` becomes `llvm.intr.is.fpclass`.
  }];
}

def SplitLongFunctionsPass : StepPass<"codegen-split-long-functions"> {
  let summary = "Cut a very long block into functions of a few hundred ops";
  let description = [{
    Values pass between them through one frame on the heap. Many passes of MLIR
    and LLVM take more than linear time in the size of a function.
  }];
}

def LowerAssertionsPass : StepPass<"codegen-lower-assertions"> {
  let summary = "Make a failed cf.assert write to standard error and abort";
  let description = [{
    It splits blocks, so it comes after `convert-scf-to-cf`.
  }];
}

def FlattenConstantsPass : StepPass<"codegen-flatten-constants"> {
  let summary = "Respell the values of LLVM globals as bytes";
  let description = [{
    LLVM takes those in one piece, and not element by element.
  }];
}

def ExportEntryPointsPass : StepPass<"codegen-export-entry-points"> {
  let summary = "Name the entry points PREFIX_NAME, and hide all else";
  let description = [{
    An op outside the LLVM dialect is an error here.
  }];
}
