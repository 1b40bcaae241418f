//===- Optimize.cpp - LLVM's passes ---------------------------------------===//

#include "passes/codegen/Emit/Optimize.h"

#include "passes/codegen/Emit/Cpus.h"
#include "passes/codegen/Library/RuntimeLinker.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace mlird::codegen {
namespace {

/// On a function that -O2 leaves alone. It moves with the body when a pass
/// replaces the function.
constexpr StringLiteral finishedAttribute = "mlird.finished";

/// Takes apart the descriptors of buffers, which are most of the IR.
constexpr StringLiteral firstPasses =
    "function(sroa,early-cse,simplifycfg),deadargelim";
constexpr StringLiteral fewPasses =
    "instcombine<no-verify-fixpoint>,loop-mssa(licm<no-allowspeculation>,"
    "loop-rotate,licm),simplifycfg";

/// LLVM's pass managers, and what they need.
class Optimizer {
public:
  explicit Optimizer(TargetMachine &machine);

  void run(Module &code);

private:
  template <typename Manager>
  Manager parse(StringRef text) {
    Manager passes;
    cantFail(builder.parsePassPipeline(passes, text));
    return passes;
  }

  PassInstrumentationCallbacks callbacks;
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
};

} // namespace

static bool hasVectors(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &instruction) {
    return instruction.getType()->isVectorTy();
  });
}

/// Whether a kernel's emitter has already decided how to vectorize and unroll
/// each loop.
static bool isVectorCode(Function &function, const LoopInfo &loops) {
  return any_of(make_pointer_range(function), hasVectors) &&
         all_of(loops.getLoopsInPreorder(), [](const Loop *loop) {
           return !loop->isInnermost() || any_of(loop->blocks(), hasVectors) ||
                  (hasVectorizeTransformation(loop) & TM_Disable);
         });
}

static const Function *getFunction(const Any &unit) {
  if (const auto *loop = any_cast<const Loop *>(&unit))
    return (*loop)->getHeader()->getParent();
  const auto *function = any_cast<const Function *>(&unit);
  return function ? *function : nullptr;
}

/// Copies of a loop's body cost much time to compile, and a CPU overlaps the
/// trips by itself. Short loops of known length are still unrolled, earlier.
static bool shouldRun(StringRef pass, Any unit) {
  const Function *function = getFunction(unit);
  return pass != LoopUnrollPass::name() &&
         !(function && function->hasFnAttribute(finishedAttribute));
}

static PipelineTuningOptions getTuning() {
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  tuning.LoopInterleaving = false;
  return tuning;
}

Optimizer::Optimizer(TargetMachine &machine)
    : builder(&machine, getTuning(), std::nullopt, &callbacks) {
  callbacks.registerShouldRunOptionalPassCallback(shouldRun);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
}

void Optimizer::run(Module &code) {
  // The build has optimized the runtime.
  for (Function &function : code)
    if (function.getName().starts_with(runtimePrefix))
      function.addFnAttr(finishedAttribute);
  parse<ModulePassManager>(firstPasses).run(code, modules);

  auto few = parse<FunctionPassManager>(fewPasses);
  for (Function &function : code) {
    if (function.isDeclaration() || function.hasFnAttribute(finishedAttribute))
      continue;
    if (function.hasFnAttribute(fallbackAttribute) ||
        isVectorCode(function, functions.getResult<LoopAnalysis>(function))) {
      few.run(function, functions);
      function.addFnAttr(finishedAttribute);
    }
  }
  modules.clear();
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(code, modules);

  for (Function &function : code) {
    function.removeFnAttr(finishedAttribute);
    function.removeFnAttr(fallbackAttribute);
  }
}

void optimize(Module &code, TargetMachine &machine) {
  Optimizer(machine).run(code);
}

} // namespace mlird::codegen
