//===- Emit.cpp - Writes LLVM IR and object files -------------------------===//

#include "passes/codegen/Emit/Emit.h"

#include "passes/codegen/Emit/HalfHelpers.h"
#include "passes/codegen/Emit/LargeGlobals.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "support/DiagnosticCode.h"

#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace mlird::codegen {

static void optimize(llvm::Module &code, llvm::TargetMachine &machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2)
      .run(code, modules);
}

/// So that the IR means the same to whichever tool compiles it.
static void describeTarget(llvm::Module &code, const Target &target) {
  code.setPICLevel(llvm::PICLevel::BigPIC);
  for (llvm::Function &function : code) {
    if (function.isDeclaration())
      continue;
    function.setUWTableKind(llvm::UWTableKind::Default);
    function.addFnAttr("target-cpu", target.cpu);
    if (!target.features.empty())
      function.addFnAttr("target-features", target.features);
  }
}

/// Hands the optimized LLVM IR of `module` to `write`.
static LogicalResult compile(
    ModuleOp module,
    function_ref<LogicalResult(llvm::Module &, llvm::TargetMachine &)> write) {
  MLIRContext *context = module.getContext();
  FailureOr<Target> target = findTarget(module);
  if (failed(target) || failed(checkGlobalsNotElided(module)))
    return failure();
  std::unique_ptr<llvm::TargetMachine> machine = createMachine(*target);

  // The translation takes alignments from the layout.
  registerBuiltinDialectTranslation(*context);
  registerLLVMDialectTranslation(*context);
  module->setAttr("llvm.target_triple",
                  StringAttr::get(context, target->triple));
  module->setAttr(
      "llvm.data_layout",
      StringAttr::get(context,
                      machine->createDataLayout().getStringRepresentation()));
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> code = translateModuleToLLVMIR(
      module, llvmContext, getSettings(module).symbolPrefix);
  if (!code)
    return failure();
  describeTarget(*code, *target);
  optimize(*code, *machine);
  if (llvm::Error error = addHalfHelpers(*code))
    return emitError(module.getLoc(), llvm::toString(std::move(error)));
  if (llvm::Error error = placeLargeGlobals(*code))
    return emitError(module.getLoc())
           << ErrorCode::CannotMakeNative << llvm::toString(std::move(error));
  return write(*code, *machine);
}

LogicalResult emitLLVM(ModuleOp module, raw_ostream &output) {
  return compile(module, [&](llvm::Module &code, llvm::TargetMachine &) {
    output << code;
    return success();
  });
}

LogicalResult emitObject(ModuleOp module, raw_ostream &output) {
  return compile(
      module,
      [&](llvm::Module &code, llvm::TargetMachine &machine) -> LogicalResult {
        llvm::buffer_ostream seekable(output);
        llvm::legacy::PassManager passes;
        if (machine.addPassesToEmitFile(passes, seekable, nullptr,
                                        llvm::CodeGenFileType::ObjectFile))
          return emitError(module.getLoc(), "the target has no object files");
        passes.run(code);
        return success();
      });
}

} // namespace mlird::codegen
