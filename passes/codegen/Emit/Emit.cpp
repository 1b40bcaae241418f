//===- Emit.cpp - Writes LLVM IR and object files -------------------------===//

#include "passes/codegen/Emit/Emit.h"

#include "passes/codegen/Emit/Cpus.h"
#include "passes/codegen/Emit/HalfHelpers.h"
#include "passes/codegen/Emit/LargeGlobals.h"
#include "passes/codegen/Emit/Linker.h"
#include "passes/codegen/Emit/Optimize.h"
#include "passes/codegen/Emit/SharedLibrary.h"
#include "passes/codegen/Emit/Splats.h"
#include "passes/codegen/Emit/Weights.h"
#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Target/Checking.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "support/DiagnosticCode.h"

#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace mlird::codegen {

/// A CPU without the instruction calls libm, and only glibc has roundeven. rint
/// is the same in the default rounding mode, which all of the code assumes.
static void avoidRoundEven(llvm::Module &code) {
  for (llvm::Function &function : llvm::make_early_inc_range(code)) {
    if (function.getIntrinsicID() != llvm::Intrinsic::roundeven)
      continue;
    function.replaceAllUsesWith(llvm::Intrinsic::getOrInsertDeclaration(
        &code, llvm::Intrinsic::rint, function.getReturnType()));
    function.eraseFromParent();
  }
}

/// On x86 only glibc has functions for f128. Elsewhere LLVM would pass it to
/// those for long double, which is another type.
static llvm::Error checkQuadCalls(llvm::Module &code) {
  const llvm::Triple &triple = code.getTargetTriple();
  if (!triple.isX86() || triple.isGNUEnvironment())
    return llvm::Error::success();
  for (llvm::Function &function : code)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (instruction.getType()->getScalarType()->isFP128Ty() &&
          (instruction.getOpcode() == llvm::Instruction::FRem ||
           isa<llvm::IntrinsicInst>(instruction)))
        return llvm::createStringError(
            "the C library of " + triple.str() +
            " has no functions on f128, such as a remainder or a maximum; use "
            "f64, or compile for x86_64-linux-gnu");
  return llvm::Error::success();
}

static LogicalResult report(ModuleOp module, llvm::Error error) {
  if (!error)
    return success();
  return emitError(module.getLoc())
         << ErrorCode::CannotMakeNative << llvm::toString(std::move(error));
}

/// Hands the optimized LLVM IR of `module` to `write`. Where the target
/// allows, that leaves out the `weights`, unless they are null.
static LogicalResult compile(
    ModuleOp module, Weights *weights,
    function_ref<llvm::Error(llvm::Module &, llvm::TargetMachine &)> write) {
  MLIRContext *context = module.getContext();
  FailureOr<Targets> targets = Targets::find(module);
  if (failed(targets) || failed(checkGlobalsNotElided(module)))
    return failure();
  const Target *target = &targets->getBaseline();
  std::unique_ptr<llvm::TargetMachine> machine = createMachine(*target);
  // Today's loaders do not run the constructors of LLVM's default section.
  machine->Options.UseInitArray = true;

  // The translation takes alignments from the layout.
  registerBuiltinDialectTranslation(*context);
  registerLLVMDialectTranslation(*context);
  module->setAttr("llvm.target_triple",
                  StringAttr::get(context, target->triple));
  module->setAttr(
      "llvm.data_layout",
      StringAttr::get(context,
                      machine->createDataLayout().getStringRepresentation()));
  SmallVector<Splat> splats = takeSplats(module);
  if (weights && machine->getTargetTriple().isOSBinFormatELF())
    weights->take(module);
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> code = translateModuleToLLVMIR(
      module, llvmContext, getSettings(module).symbolPrefix);
  if (!code)
    return failure();
  fillWhenLoaded(*code, splats);
  assignCpus(*code, *targets);
  if (module->hasAttr(plainAttribute)) {
    machine->setOptLevel(llvm::CodeGenOptLevel::None);
  } else {
    optimize(*code, *machine);
    avoidRoundEven(*code);
  }
  makeZerosWritable(*code);
  llvm::GlobalVariable *allWeights = weights ? weights->define(*code) : nullptr;
  if (failed(report(module, checkQuadCalls(*code))) ||
      failed(report(module, addHalfHelpers(*code))) ||
      failed(report(module, placeLargeGlobals(*code, allWeights))))
    return failure();
  if (allWeights)
    weights->assignSection(*allWeights);
  return report(module, write(*code, *machine));
}

LogicalResult emitLLVM(ModuleOp module, raw_ostream &output) {
  auto write = [&](llvm::Module &code, llvm::TargetMachine &) {
    output << code;
    return llvm::Error::success();
  };
  return compile(module, /*weights=*/nullptr, write);
}

/// The assembler is there only for the check of the CPU. Its directives could
/// read files, and its errors end the process.
static llvm::Error refuseAssembly(llvm::Module &code) {
  auto isForeign = [&](llvm::Instruction &instruction) {
    auto *call = dyn_cast<llvm::CallBase>(&instruction);
    auto *assembly =
        call ? dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!assembly || assembly->getAsmString().empty())
      return false;
    return !code.getTargetTriple().isX86() ||
           !llvm::is_contained({"cpuid", "xgetbv"}, assembly->getAsmString());
  };
  if (code.getModuleInlineAsm().empty() &&
      llvm::none_of(code, [&](llvm::Function &function) {
        return llvm::any_of(llvm::instructions(function), isForeign);
      }))
    return llvm::Error::success();
  return llvm::createStringError(
      "an object cannot hold inline assembly; use --emit llvm, and compile "
      "that with llc");
}

static llvm::Error writeObject(llvm::Module &code, llvm::TargetMachine &machine,
                               SmallVectorImpl<char> &object) {
  if (llvm::Error error = refuseAssembly(code))
    return error;
  llvm::raw_svector_ostream output(object);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, output, nullptr,
                                  llvm::CodeGenFileType::ObjectFile))
    return llvm::createStringError("the target has no object files");
  passes.run(code);
  return llvm::Error::success();
}

LogicalResult emitObject(ModuleOp module, raw_ostream &output) {
  Weights weights;
  SmallVector<char, 0> object;
  auto write = [&](llvm::Module &code, llvm::TargetMachine &machine) {
    return writeObject(code, machine, object);
  };
  if (failed(compile(module, &weights, write)))
    return failure();
  return report(module, weights.write(object, output));
}

/// Gives the description a name that a loader knows without the prefix.
static llvm::Error exportDescription(llvm::Module &code, StringRef prefix) {
  constexpr StringLiteral name = "mlird_description";
  llvm::GlobalVariable *description =
      code.getNamedGlobal(getLibrarySymbol(prefix, "description"));
  if (!description || description->isDeclaration())
    return llvm::Error::success();
  if (code.getNamedValue(name))
    return llvm::createStringError("the symbol '" + name +
                                   "' is taken; choose another prefix");
  llvm::GlobalAlias::create(llvm::GlobalValue::ExternalLinkage, name,
                            description);
  return llvm::Error::success();
}

LogicalResult emitShared(ModuleOp module, raw_ostream &output) {
  if (failed(checkHasInstances(module)))
    return failure();
  FailureOr<Target> target = findTarget(module);
  if (failed(target))
    return failure();
  llvm::Triple triple(target->triple);
  std::unique_ptr<ScratchFile> object;
  if (failed(report(module, checkHasSharedLibraries(triple))) ||
      failed(report(module, ScratchFile::create().moveInto(object))))
    return failure();

  llvm::StringSet<> declared;
  Weights weights;
  auto write = [&](llvm::Module &code, llvm::TargetMachine &machine) {
    for (llvm::GlobalValue &symbol : code.global_values())
      if (symbol.isDeclaration())
        declared.insert(symbol.getName());
    if (auto error = exportDescription(code, getSettings(module).symbolPrefix))
      return error;
    SmallVector<char, 0> bytes;
    if (auto error = writeObject(code, machine, bytes))
      return error;
    if (auto error = weights.prepareToLink(bytes))
      return error;
    object->getStream() << bytes;
    return object->flush();
  };
  if (failed(compile(module, &weights, write)))
    return failure();
  return report(module, linkSharedLibrary(object->getPath(), triple, declared,
                                          weights, output));
}

} // namespace mlird::codegen
