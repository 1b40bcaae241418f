//===- LowerToLLVM.cpp - Lowers any input to the LLVM dialect -------------===//

#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Memory/Steps.h"
#include "passes/codegen/Passes.h"
#include "passes/codegen/Pipeline.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/workarounds/Workarounds.h"
#include "support/ErrorCode.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

#define GEN_PASS_DEF_LOWERTOLLVMPASS
#include "passes/codegen/Passes.h.inc"

/// Leaves linalg on tensors in structured control flow, with calls inlined.
static void addPreparation(OpPassManager &passes) {
  addPasses(passes, "lower-to-linalg");
  addStep(passes, "refuse-unknown-dialects",
          workarounds::refuseUnknownDialects);
  addStep(passes, "check-dim-ops", [](ModuleOp module) {
    return workarounds::checkDimOps(module, ErrorCode{"cannot-make-native"});
  });
  addStep(passes, "mark-entry-points", markEntryPoints);
  addStep(passes, "declare-global-access", declareGlobalAccess);
  addStep(passes, "prepare-constants", prepareConstants);
  addPasses(passes, "lift-cf-to-scf,inline{default-pipeline=},symbol-dce");
  addStep(passes, "refuse-miscompiled-ops", workarounds::refuseMiscompiledOps);
  addStep(passes, "repair-control-flow", workarounds::repairControlFlow);
  addStep(passes, "decompose-tensor-ops", decomposeTensorOps);
  addStep(passes, "defuse-scalar-folders", workarounds::defuseScalarFolders);
  addStep(passes, "normalize-control-flow", normalizeControlFlow);
  addPasses(passes, "convert-elementwise-to-linalg");
  addStep(passes, "expand-scalar-ops", workarounds::expandScalarOps);
}

/// Passes that only make the code faster, before bufferization.
static void addTensorOptimizations(OpPassManager &passes, bool fuse) {
  addStep(passes, "canonicalize-trusted", workarounds::canonicalize);
  addStep(passes, "merge-equal-ops", mergeEqualOps);
  if (fuse)
    passes.addPass(createFuseElementwisePass());
}

/// What a module does with memrefs of its own.
enum class Memrefs { None, Unfreed, Freed };

static void addBufferization(OpPassManager &passes, Memrefs memrefs) {
  addStep(passes, "bufferize", [memrefs](ModuleOp module) {
    return bufferize(module, /*freesItsBuffers=*/memrefs == Memrefs::Freed);
  });
  if (memrefs == Memrefs::Unfreed) {
    // The simplification crashes if it finds anything else to erase.
    addStep(passes, "canonicalize-trusted", workarounds::canonicalize);
    addPasses(passes, "buffer-deallocation-simplification");
  }
  addPasses(passes, "bufferization-lower-deallocations");
  if (memrefs == Memrefs::Unfreed) {
    addStep(passes, "canonicalize-trusted", workarounds::canonicalize);
    addStep(passes, "free-buffers-early", workarounds::freeBuffersEarly);
  }
  addStep(passes, "define-global-access", defineGlobalAccess);
  addStep(passes, "wrap-entry-points", wrapEntryPoints);
  addPasses(passes, "convert-bufferization-to-memref");
  addStep(passes, "expand-strided-copies", expandStridedCopies);
}

/// Leaves loops over scalars and vectors of one dimension.
static void addLoopLowering(OpPassManager &passes, const Target &target) {
  passes.addPass(createOutlineKernelsPass());
  passes.addPass(createVectorizeReductionsPass(
      {.vectorBits = target.vectorBits, .reassociate = target.reassociate}));
  addPasses(passes, "convert-linalg-to-loops,"
                    "func.func(lower-vector-mask,lower-vector-multi-reduction),"
                    "convert-vector-to-scf{full-unroll}");
}

/// Nothing canonicalizes here, since that would drop the roundings between ops
/// on narrow floats.
static void addConversion(OpPassManager &passes) {
  addStep(passes, "lower-views", workarounds::lowerViews);
  addPasses(passes, "func.func(affine-expand-index-ops),"
                    "lower-affine,convert-complex-to-standard,"
                    "math-extend-to-supported-types");
  addStep(passes, "lower-tiny-floats", lowerTinyFloats);
  addStep(passes, "lower-special-math", lowerSpecialMath);
  addStep(passes, "lower-expm1", workarounds::lowerExpm1);
  addPasses(passes, "convert-math-to-funcs,"
                    "convert-math-to-llvm{approximate-log1p=false},"
                    "convert-math-to-libm");
  addStep(passes, "free-in-default-space", workarounds::freeInDefaultSpace);
  addStep(passes, "lower-alloca-scopes", workarounds::lowerAllocaScopes);
  addStep(passes, "split-long-functions", splitLongFunctions);
  // In this order, the first has no blocks to compare with each other.
  addPasses(passes, "convert-vector-to-llvm{force-32bit-vector-indices=false},"
                    "convert-scf-to-cf");
  addStep(passes, "lower-assertions", lowerAssertions);
  // convert-to-llvm would do these too, but searches the module for each call.
  addPasses(passes, "finalize-memref-to-llvm,convert-func-to-llvm");
  addPasses(passes, "convert-to-llvm,reconcile-unrealized-casts");
  addStep(passes, "flatten-constants", flattenConstants);
  addStep(passes, "export-entry-points", exportEntryPoints);
}

static OpPassManager buildPipeline(const Target &target, bool fuse,
                                   Memrefs memrefs) {
  OpPassManager passes(ModuleOp::getOperationName());
  addPreparation(passes);
  addTensorOptimizations(passes, fuse);
  addBufferization(passes, memrefs);
  addLoopLowering(passes, target);
  addConversion(passes);
  return passes;
}

/// They count as freed if the module was bufferized and given its deallocations
/// elsewhere.
static Memrefs findMemrefs(ModuleOp module) {
  bool frees = false, hasTensors = false, hasMemrefs = false;
  module.walk([&](Operation *op) {
    frees |= isa<memref::DeallocOp>(op);
    for (TypeRange types :
         {TypeRange(op->getResults()), TypeRange(op->getOperands())}) {
      hasTensors |= llvm::any_of(types, llvm::IsaPred<TensorType>);
      hasMemrefs |= llvm::any_of(types, llvm::IsaPred<BaseMemRefType>);
    }
  });
  if (!hasMemrefs)
    return Memrefs::None;
  return frees && !hasTensors ? Memrefs::Freed : Memrefs::Unfreed;
}

namespace {

struct LowerToLLVM : impl::LowerToLLVMPassBase<LowerToLLVM> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<bufferization::BufferizationDialect, cf::ControlFlowDialect,
                    complex::ComplexDialect, LLVM::LLVMDialect,
                    memref::MemRefDialect>();
    buildPipeline(Target(), /*fuse=*/true, Memrefs::Unfreed)
        .getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }

  LogicalResult lower(ModuleOp module) {
    ScopedErrorCode code(&getContext(), ErrorCode{"cannot-make-native"});
    auto file = module.getLoc()->findInstanceOf<FileLineColLoc>();
    noteDefaultPrefix(module, file ? file.getFilename().strref() : "");
    if (failed(
            noteSettings(module, {targetTriple.getValue(), targetCpu.getValue(),
                                  /*features=*/"", /*symbolPrefix=*/""})))
      return failure();
    FailureOr<Target> target = findTarget(module);
    if (failed(target))
      return failure();
    if (!findUnloweredOp(module))
      return success();
    target->reassociate = reassociate;
    OpPassManager passes = buildPipeline(*target, fuse, findMemrefs(module));
    return runPipeline(passes, module);
  }
};

} // namespace
} // namespace mlird::codegen
