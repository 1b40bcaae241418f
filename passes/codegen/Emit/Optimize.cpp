//===- Optimize.cpp - LLVM's passes ---------------------------------------===//

#include "passes/codegen/Emit/Optimize.h"

#include "passes/codegen/Emit/Cpus.h"
#include "passes/codegen/Library/RuntimeLinker.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace mlird::codegen {

/// Takes apart the descriptors of buffers, which are much of the IR, and
/// inlines helpers.
constexpr StringLiteral firstPasses =
    "inferattrs,function(lower-expect,sroa,early-cse,simplifycfg),ipsccp,"
    "globalopt,deadargelim,cgscc(inline,function-attrs),globaldce";

constexpr StringLiteral fewPasses =
    "sroa,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),simplifycfg";

/// What -O2 runs after it has simplified a function, which unrolls short loops.
/// Here no other loop gets copies of its body: they take long to compile, and a
/// CPU overlaps the trips by itself.
constexpr StringLiteral vectorPasses =
    "float2int,lower-constant-intrinsics,loop(loop-rotate,loop-deletion),"
    "loop-vectorize<interleave-forced-only>,infer-alignment,loop-load-elim,"
    "instcombine<no-verify-fixpoint>,"
    "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;"
    "no-keep-loops;hoist-common-insts;sink-common-insts>,"
    "slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm),div-rem-pairs,simplifycfg";

constexpr StringLiteral lastPasses = "globaldce,constmerge";

static bool hasVectors(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &instruction) {
    return instruction.getType()->isVectorTy();
  });
}

/// Whether a kernel's emitter has left the vectors and the unrolling of `loop`
/// to LLVM.
static bool isPlain(const Loop *loop) {
  return loop->isInnermost() && none_of(loop->blocks(), hasVectors) &&
         !(hasVectorizeTransformation(loop) & TM_Disable);
}

template <typename Manager>
static Manager parse(PassBuilder &builder, StringRef text) {
  Manager passes;
  cantFail(builder.parsePassPipeline(passes, text));
  return passes;
}

void optimize(Module &code, TargetMachine &machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  parse<ModulePassManager>(builder, firstPasses).run(code, modules);
  auto few = parse<FunctionPassManager>(builder, fewPasses);
  FunctionPassManager all = builder.buildFunctionSimplificationPipeline(
      OptimizationLevel::O2, ThinOrFullLTOPhase::None);
  all.addPass(parse<FunctionPassManager>(builder, vectorPasses));
  for (Function &function : code) {
    // The build has optimized the runtime.
    if (function.isDeclaration() || function.hasOptNone() ||
        function.getName().starts_with(runtimePrefix))
      continue;
    bool needsAll =
        !function.hasFnAttribute(fallbackAttribute) &&
        any_of(functions.getResult<LoopAnalysis>(function).getLoopsInPreorder(),
               isPlain);
    (needsAll ? all : few).run(function, functions);
    function.removeFnAttr(fallbackAttribute);
    functions.clear(function, function.getName());
  }
  modules.clear();
  parse<ModulePassManager>(builder, lastPasses).run(code, modules);
}

} // namespace mlird::codegen
