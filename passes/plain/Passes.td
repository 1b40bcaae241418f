//===- Passes.td - The passes of the plain path ------------*- tablegen -*-===//

include "passes/workarounds/StepPass.td"

// It loads no dialect, which would change what `canonicalize` does after it.
def NotePortsPass : Pass<"plain-note-ports", "::mlir::ModuleOp"> {
  let summary = "Keep each public function's signature for `mlird check`";
  let description = [{
    The attribute `mlird.ports` lets the plain path call a function after
    `convert-func-to-llvm`, `buffer-results-to-out-params` or
    `drop-equivalent-buffer-results`. `mlird check` runs this pass before each
    of yours.
  }];
}

def MarkEntryPointsPass : StepPass<"plain-mark-entry-points"> {
  let summary = "Mark the module as plain, and note its entry points' ports";
  let description = [{
    Each function gets a name that no function of the C library has. Public
    functions of the LLVM dialect are entry points too.
  }];
}

def LowerGlobalsPass : StepPass<"plain-lower-globals"> {
  let summary = "Make each ml_program variable a word that holds a tensor";
  let description = [{
    The word is null until the first store. A global that nothing stores to
    becomes a constant.
  }];
}

def ExpandOpsPass : StepPass<"plain-expand-ops"> {
  let summary = "Rewrite the ops that the later steps do not know";
  let description = [{
    These are the ops of `affine` and `bufferization`, `scf.parallel`,
    `memref.realloc`, `linalg.pack`, `linalg.unpack`, `linalg.softmax` and the
    `vector.mask` of a transfer.
  }];
}

def FreeMemoryPass : StepPass<"plain-free-memory"> {
  let summary = "Count the references to tensors, and free unfreed memrefs";
  let description = [{
    Each tensor is released after its last use. A memref is freed if it is used
    only in the block that allocates it, and by ops that do not keep it.
  }];
}

def LowerBuffersPass : StepPass<"plain-lower-buffers"> {
  let summary = "Make checked loops of the ops on tensors and memrefs";
  let description = [{
    A tensor becomes a pointer to the runtime's record of it, and is copied
    before a write if it has another reference. Indices, slices and sizes are
    checked. Run `plain-free-memory` first.
  }];
}

def LowerScalarsPass : StepPass<"plain-lower-scalars"> {
  let summary = "Leave only ops that convert straight to the LLVM dialect";
  let description = [{
    Math on narrow floats is done in f32, by the C library's functions. Vectors
    are split into rows, and views become offsets and strides.
  }];
}

def LowerControlFlowPass : StepPass<"plain-lower-control-flow"> {
  let summary = "Make blocks of the ops of scf, and of assertions";
  let description = [{
    A loop also checks that its step is positive.
  }];
}

def ConvertPass : StepPass<"plain-convert"> {
  let summary = "Convert the remaining ops to the LLVM dialect, without folding";
  let description = [{
    An op that is left is an error.
  }];
}

def CheckArithmeticPass : StepPass<"plain-check-arithmetic"> {
  let summary = "Make the undefined behavior of LLVM's ops show";
  let description = [{
    An integer division is checked. Poison and fresh stack memory are made of
    the byte `mlird_unset_byte`, and `mlird_poison_fates` tells what became of
    poison. Flags such as `nsw` and `nnan` are tested and removed.
  }];
}

def MakeLibraryPass : StepPass<"plain-make-library"> {
  let summary = "Add the plain runtime, and the functions that the runner calls";
  let description = [{
    Calls of `malloc`, `free` and `abort` go to the runtime too.
  }];
}
