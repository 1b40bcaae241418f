//===- Passes.td - The steps of lower-to-llvm --------------*- tablegen -*-===//

include "passes/workarounds/StepPass.td"

// In Target/

def SetTargetPass : StepPass<"codegen-set-target"> {
  let summary = "Record the target and the symbol prefix in the module";
  let description = [{
    Later passes read them from the attributes `mlird.target_triple`,
    `mlird.target_cpu`, `mlird.target_features` and `mlird.symbol_prefix`. An
    unknown target is an error, and so is an option that disagrees with an
    attribute that is already there.
  }];
  let options = [
    Option<"targetTriple", "target-triple", "std::string", "",
           "The target triple, by default x86_64-unknown-linux-gnu">,
    Option<"targetCpu", "target-cpu", "std::string", "",
           "LLVM's name for the CPU, by default the target's baseline">
  ];
}

// In Graph/

def PrepareConstantsPass : StepPass<"codegen-prepare-constants"> {
  let summary =
      "Check dense resources, and rewrite constants that would compile badly";
  let description = [{
    A `dense_resource` with fewer than 4,096 elements becomes a `dense`
    constant, which can be folded. A splat with 4,096 or more becomes a
    `linalg.fill`, which takes no space in the object file. A large `dense`
    constant becomes a resource, which a reshape does not copy. A resource whose
    size does not match its type is an error.
  }];
}

def DecomposeTensorOpsPass : StepPass<"codegen-decompose-tensor-ops"> {
  let summary =
      "Rewrite tensor ops that cannot be bufferized or turned into loops";
  let description = [{
    Replaces `tensor.concat`, `tensor.bitcast`, `linalg.pack`, `linalg.unpack`,
    `linalg.softmax` and `ub.poison` with simpler ops. It also checks that no
    `tensor.pad` pads by a negative amount, and refuses `vector.print`.
  }];
}

def MergeEqualOpsPass : StepPass<"codegen-merge-equal-ops"> {
  let summary = "Eliminate common subexpressions in linear time";
  let description = [{
    Replaces upstream's `cse`. That pass hashes an op without its regions, so it
    compares every pair of `scf.if` ops that have the same condition.
  }];
}

def FuseElementwisePass : StepPass<"codegen-fuse-elementwise"> {
  let summary = "Fuse an elementwise op on tensors into its only user";
  let description = [{
    The pass does not fuse if an element would then be computed twice, as when
    the user broadcasts it or is inside a loop. Nor does it create an op with
    more than 128 ops in its body or more than 12 operands. A matrix product
    takes in nothing but a cast. A reshape between two ops moves behind the
    second, a broadcast is read from its source, and a tensor that has one value
    throughout becomes a scalar.
  }];
}

def NarrowProductsPass : StepPass<"codegen-narrow-products"> {
  let summary = "Multiply integers in as few bits as they need";
  let description = [{
    Finds sums of products in i32 whose factors were widened from 16 bits or
    fewer, and widens the elements inside the product instead. Pads, slices and
    reshapes before it then move narrow elements. Where the target has a dot
    instruction for bytes, and in depthwise convolutions, the first factor
    becomes unsigned bytes and its zero point is subtracted from the sums.
    Otherwise it becomes i16. The results are exactly the same.
  }];
}

def ChooseLayoutsPass : StepPass<"codegen-choose-layouts"> {
  let summary = "Order the dimensions of tensors to suit vectors";
  let description = [{
    A convolution gets its channels last, in its input and in its result. The
    ops around it follow, so that transposes are left only where a tensor enters
    or leaves the graph, or is reshaped across its stored order. A linalg op
    reads a transposed tensor through its indexing map, and loses its loops of
    one trip. The terms of a reduction keep their order.
  }];
}

def EvaluateConstantsPass : StepPass<"codegen-evaluate-constants"> {
  let summary = "Compute at compile time what depends only on constants";
  let description = [{
    Replaces linalg ops, slices, insertions, pads, reshapes and scalar ops whose
    operands are all constant with their results. A broadcast stays one. The
    constants grow by at most 16 MiB plus a quarter of their size, and the work
    is bounded too. An op is left for run time if it would give poison or a NaN,
    divide by zero or read out of range, or if its body has an op that the pass
    does not know. The `arith.extf` of a product's large weights is not
    evaluated, but moves into the product.
  }];
}

def WidenFactorsPass : StepPass<"codegen-widen-factors"> {
  let summary = "Convert the narrow floats of a product outside its loops";
  let description = [{
    In a matrix product or a convolution of f16 or bf16, the factor that does
    not vary with the result's last dimension becomes a tensor of the sum's
    type. The other factor, which is usually the weights, stays narrow, and the
    kernel converts a block of it at a time.
  }];
}

def PackWeightsPass : StepPass<"codegen-pack-weights"> {
  let summary = "Store constant factors in the order in which a kernel reads them";
  let description = [{
    The pass takes the constant factor of a matrix product or a convolution, if
    it varies with the result's last dimension. It cuts that dimension into
    strips as wide as the target's register tile, pads the last with zeros, and
    changes the op's indexing map to match. The op gives the same values on any
    target.

    A constant is stored in at most two such forms. One of more than 1 MiB that
    has another use, as a tied embedding has, is not stored again for a product
    of one row.
  }];
}

def UnwrapScalarsPass : StepPass<"codegen-unwrap-scalars"> {
  let summary = "Replace tensors of one element with scalars, in loops";
  let description = [{
    In `scf.for` and `scf.while`, state and ops with one element become scalars, and slices of one
    element become `tensor.extract` and `tensor.insert`. A trip then needs no buffer for them.
  }];
}

def JoinElementwisePass : StepPass<"codegen-join-elementwise"> {
  let summary = "Merge elementwise ops whose results have several users";
  let description = [{
    An elementwise `linalg.generic` of static shape moves into its first user, if that is one too. The new
    op also gives the results that later ops read, so each element is still computed once.
  }];
}

def TileRowsPass : StepPass<"codegen-tile-rows"> {
  let summary = "Run a chain of ops row by row, so that it stays in the cache";
  let description = [{
    Tiles an elementwise op on a large tensor of static shape by rows, and fuses the row reductions and
    elementwise ops before it into the loop, as in a softmax or a layer normalization. No reduction is
    cut, no element is computed twice, and products stay outside.
  }];
}

def PlaceResultsPass : StepPass<"codegen-place-results"> {
  let summary = "Compute a tensor inside the larger one that it is put into";
  let description = [{
    An op whose result is padded or concatenated writes straight into its slice
    of the larger tensor, so that bufferization makes no copy. Of a large padded
    tensor, only the borders are filled. Each op also gets a `tensor.empty` or
    `linalg.fill` of its own as its destination, in place of a shared one.
  }];
}

// In Library/

def GuardAllocationsPass : StepPass<"codegen-guard-allocations"> {
  let summary = "Make an allocation fail if its sizes are negative or overflow";
  let description = [{
    Otherwise the number of bytes could wrap around, and a large tensor would
    get a small buffer. Such sizes are replaced with ones that the allocator
    refuses, so the check needs no branch.
  }];
}

def PlanScratchPass : StepPass<"codegen-plan-scratch"> {
  let summary = "Give buffers their places in an instance's scratch memory";
  let description = [{
    A buffer of static size becomes a view of the global `mlird.scratch`, at an
    offset that it shares with buffers that are in use at other times. A buffer
    of dynamic size is borrowed from the instance. The pass also notes in
    `mlird.description` whether an entry point may still allocate. A second run
    plans what has been allocated since, above the rest.

    Run it after `codegen-wrap-entry-points`, while loops are still `scf` ops.
  }];
}

def AddInstancesPass : StepPass<"codegen-add-instances"> {
  let summary = "Add the runtime, and the functions that the header declares";
  let description = [{
    Each internal function takes an instance, from which it gets its buffers,
    its mutable globals and its threads, and to which it reports a failed check.
    The `PREFIX_NAME` functions pass one that the object keeps for them. This is
    the last pass.
  }];
}

def ShareLoopsPass : StepPass<"codegen-share-loops"> {
  let summary = "Let threads share the trips of a kernel";
  let description = [{
    Moves each `scf.for` with the attribute `mlird.parallel` into a function
    over a range of trips, which the runtime calls. The attribute estimates the
    cycles of one trip, and a loop of fewer than 30,000 in all stays where it
    is. So does one that calls, checks or allocates, and every loop of a module
    that no instance can call.
  }];
}

// In Memory/

def ClassifyMemrefsPass : StepPass<"codegen-classify-memrefs"> {
  let summary = "Record whether the input has memrefs and frees them itself";
  let description = [{
    Sets the attribute `mlird.memrefs` to `none`, `unfreed` or `freed`, which
    `codegen-bufferize` and `codegen-lower-deallocations` read. It must run
    before any other pass adds memrefs.
  }];
}

def DeclareGlobalAccessPass : StepPass<"codegen-declare-global-access"> {
  let summary = "Replace ml_program globals with constants or accessor calls";
  let description = [{
    A global that never changes becomes a constant. The loads and stores of any
    other become calls of accessor functions. These have no body until
    `codegen-define-global-access` runs, so bufferization cannot see into them.
  }];
}

def NormalizeControlFlowPass : StepPass<"codegen-normalize-control-flow"> {
  let summary =
      "Rewrite the control flow that codegen-bufferize does not handle";
  let description = [{
    Rewrites `scf.forall` as sequential `scf.for` loops, and an `arith.select`
    between whole tensors as `scf.if`.
  }];
}

def BufferizePass : StepPass<"codegen-bufferize"> {
  let summary =
      "Replace tensors with buffers, and free each after its last use";
  let description = [{
    An op writes in place if nothing reads the old contents of its buffer
    afterwards, and works on a copy otherwise. Run
    `codegen-normalize-control-flow` first.

    A function that allocates or returns memrefs itself gets
    `bufferization.dealloc` ops instead of direct frees, unless the input
    already frees its own memrefs.
  }];
}

def LowerDeallocationsPass : StepPass<"codegen-lower-deallocations"> {
  let summary = "Lower bufferization.dealloc ops to memref.dealloc";
  let description = [{
    Runs upstream's `bufferization-lower-deallocations`. If `mlird.memrefs` is
    `unfreed`, the pass also simplifies the ops first, and afterwards moves each
    free up to the last use of its buffer. It removes that attribute.
  }];
}

def DefineGlobalAccessPass : StepPass<"codegen-define-global-access"> {
  let summary = "Add bodies to the functions that load and store globals";
  let description = [{
    Defines the accessors that `codegen-declare-global-access` declared. They
    manage their own memory, so this pass must run after `codegen-bufferize`.

    Ops then read and write a global's own memory, unless a loaded value is
    still needed after a store, or a check could fail in the middle of an
    update. In those cases the load or the store copies.
  }];
}

def ExpandStridedCopiesPass : StepPass<"codegen-expand-strided-copies"> {
  let summary = "Turn a memref.copy that is not contiguous into linalg.copy";
  let description = [{
    Upstream would lower such a copy to a call into MLIR's runtime library,
    which the object file does not link.
  }];
}

// In Kernels/

def TimeNodesPass : StepPass<"codegen-time-nodes"> {
  let summary = "Call mlird_enter_node before the work of each node";
  let description = [{
    The pass does nothing unless the module has the attribute
    `mlird.time_nodes`, which `mlird run --benchmark` asks for. The program that
    loads the code must then define `void mlird_enter_node(const char *name)`.

    The call comes before each linalg op, copy, call and loop of another node
    than the one before. It goes inside a loop only if that holds the linalg
    ops, copies or calls of other nodes.
  }];
}

def OutlineKernelsPass : StepPass<"codegen-outline-kernels"> {
  let summary = "Move linalg ops into functions that are named after their nodes";
  let description = [{
    LLVM's compile time grows faster than the size of a function. Identical ops
    share one function, so they are compiled once.

    The pass moves only ops on buffers that have no other side effects and have
    an operand of dynamic size or of at least 64 elements. In a function with
    fewer than 12 such ops, it moves only those that a call does not slow down:
    they make at least 65,536 trips, or are of dynamic size, and they reduce
    nothing or suit vectors. An elementwise op of dynamic size stays in its loop.

    A function is named `kernel.NODE`, which a profiler shows. `.fill` and the
    like follow for an op other than `linalg.generic`, and `.and_2_more` if two
    more nodes share the function.
  }];
}

def VectorizeReductionsPass : StepPass<"codegen-vectorize-reductions"> {
  let summary = "Turn linalg ops on buffers into tiled loops on vectors";
  let description = [{
    Handles matrix products, convolutions, pooling, other reductions and
    elementwise ops. The vectors are as wide as the registers of the target.
    Long f32 sums are added in blocks for accuracy, even where they cannot be
    vectorized.

    A reduction of fewer than 512 iterations in all, and an elementwise op of
    fewer than 32, become plain loops, which LLVM optimizes.
  }];
  let options = [
    Option<"reassociate", "reassociate", "bool", "true",
           "Allow floating-point sums to be added in any order">,
    Option<"remarks", "remarks", "bool", "false",
           "Emit a remark for each op that is not vectorized, saying why">
  ];
}

def GroupKernelsPass : StepPass<"codegen-group-kernels"> {
  let summary = "Join a reduction with the fill before it and the elementwise op after it";
  let description = [{
    The ops go into an `scf.execute_region` with the attribute `mlird.kernel`,
    of which `codegen-vectorize-reductions` makes one kernel. A bias, a residual
    and an activation are then applied while a tile is in the cache, and the
    sums need no buffer.

    The elementwise op must be the only reader of the sums, and must write to no
    memory that the reduction may read. Only products and small windows are
    joined.
  }];
}

def CloneForCpusPass : StepPass<"codegen-clone-for-cpus"> {
  let summary = "Give the default target code for newer CPUs too";
  let description = [{
    The pass does nothing unless the target is x86-64 and names no CPU. It then
    copies for `x86-64-v3` each function that has a loop or whose linalg ops make
    at least 512 trips, with its callers and the functions that it calls. The
    attribute `target_cpu` tells later passes whose copy a function is.

    A function whose linalg ops do much work also gets a copy for `x86-64-v4`
    with VNNI.
    A public function only calls the best copy that the CPU can run, which it
    learns from `mlird.cpu_level`. A module in which any function takes or
    returns a vector is left as it is, since CPUs pass vectors differently.
  }];
}

def LowerGathersPass : StepPass<"codegen-lower-gathers"> {
  let summary = "Read the index of a gathered row once";
  let description = [{
    Turns a parallel `linalg.generic` whose body loads into loops, if it has an integer input that the
    innermost loop does not move. That input is read ahead of the loop, which LLVM can then vectorize.
    A loop that may broadcast along a dynamic last dimension gets a copy for when nothing does.
  }];
}

def ExpandMathPass : StepPass<"codegen-expand-math"> {
  let summary = "Replace exp, tanh, erf and log on f32 with arithmetic";
  let description = [{
    Replaces `exp`, `exp2`, `expm1`, `log`, `log2`, `log1p`, `tanh`, `erf`, `erfc`, `rsqrt` and some
    constant powers with arithmetic that has no branch or call, so that loops over them run on vectors.
    It takes scalars and vectors of f32, and computes f16 and bf16 in f32. Results are within 5 ULP.
    For x86, it also rewrites `arith.maximumf` and `arith.minimumf` into shorter forms with the same values.
  }];
}

// In ToLLVM/

def MarkEntryPointsPass : StepPass<"codegen-mark-entry-points"> {
  let summary = "Mark public functions as entry points";
  let description = [{
    The pass also renames every function that the module defines, so that one
    named `exp` is not mistaken for libm's, and erases transform scripts.
  }];
}

def WrapEntryPointsPass : StepPass<"codegen-wrap-entry-points"> {
  let summary = "Add a wrapper that C can call for each entry point";
  let description = [{
    The wrapper checks the sizes, offset and strides of each input. Scalars
    follow the target's C calling convention, both in the wrapper and in calls
    of external functions. The pass also adds the function and the tables
    through which an instance calls the wrapper, and describes the entry points
    in `mlird.description`. Run `codegen-mark-entry-points` and
    `codegen-bufferize` first.
  }];
}

def LowerTinyFloatsPass : StepPass<"codegen-lower-tiny-floats"> {
  let summary = "Compute floats narrower than 16 bits in f32";
  let description = [{
    Each cast to or from such a type becomes a call of a generated function that
    works on its bits. The pass handles only scalars, so it must run after
    tensors have become loops.
  }];
}

def LowerSpecialMathPass : StepPass<"codegen-lower-special-math"> {
  let summary = "Lower the math ops that upstream has no lowering for";
  let description = [{
    The only such op is `math.isinf`, which becomes `llvm.intr.is.fpclass`.
  }];
}

def SplitLongFunctionsPass : StepPass<"codegen-split-long-functions"> {
  let summary = "Split a very long block into functions of a few hundred ops";
  let description = [{
    Many passes of MLIR and LLVM take more than linear time in the size of a
    function. The new functions pass values to each other through one frame on
    the heap. A block of fewer than 3,000 ops is left whole.
  }];
}

def LowerAssertionsPass : StepPass<"codegen-lower-assertions"> {
  let summary = "Make a failed cf.assert report its node and its numbers";
  let description = [{
    A failed assertion calls `mlird.fail` with a status, a format for `printf`
    and six numbers. The message starts with the node that the op's location
    names. An assertion with the attribute `mlird.bad_argument` blames the
    caller instead.

    This pass splits blocks, so it must run after `convert-scf-to-cf`.
  }];
}

def FlattenConstantsPass : StepPass<"codegen-flatten-constants"> {
  let summary = "Rewrite the initial values of LLVM globals as byte strings";
  let description = [{
    LLVM takes a string in one piece, and an array element by element. A large
    value becomes a `dense_resource` of bytes instead, which needs no copy.
    Elements whose size in bytes is not a power of two are left as they are. So
    is a splat that is mutable or has 4,096 elements or more, which is filled in
    at run time.
  }];
}

def ExportEntryPointsPass : StepPass<"codegen-export-entry-points"> {
  let summary = "Name the entry points PREFIX_NAME, and hide all other symbols";
  let description = [{
    Any op outside the LLVM dialect is an error.
  }];
}
