//===- RuntimeLinker.cpp - Copies the runtime into a module ---------------===//

#include "passes/codegen/Library/RuntimeLinker.h"

#include "passes/codegen/Target/Settings.h"

#include "mlir/Parser/Parser.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace mlird::codegen {

constexpr char runtimeText[] =
#include "passes/codegen/Library/Runtime.mlir.inc"
    ;

static bool isDefinition(Operation *symbol) {
  if (auto global = dyn_cast<LLVM::GlobalOp>(symbol))
    return global.getValueOrNull() || global.getInitializerBlock();
  auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol);
  return function && !function.isExternal();
}

static void emitWaitHint(ImplicitLocOpBuilder &b, const llvm::Triple &triple) {
  if (triple.isX86())
    LLVM::CallIntrinsicOp::create(b, b.getStringAttr("llvm.x86.sse2.pause"),
                                  ValueRange());
  // `yield` does nothing on most cores.
  if (triple.isAArch64())
    LLVM::CallIntrinsicOp::create(
        b, b.getStringAttr("llvm.aarch64.isb"),
        ValueRange(LLVM::ConstantOp::create(b, b.getI32IntegerAttr(15))));
}

static void adaptToTarget(ModuleOp runtime, StringRef name) {
  llvm::Triple triple(name.empty() ? "x86_64-unknown-linux-gnu"
                                   : llvm::Triple::normalize(name));
  for (auto function : runtime.getOps<LLVM::LLVMFuncOp>()) {
    // These C libraries have always had threads. A static link takes no
    // function for a weak reference.
    if (function.getLinkage() == LLVM::Linkage::ExternWeak &&
        (triple.isMusl() || triple.isOSDarwin()))
      function.setLinkage(LLVM::Linkage::External);
    if (function.getName() != "relax")
      continue;
    ImplicitLocOpBuilder b(function.getLoc(), function);
    b.setInsertionPointToStart(function.addEntryBlock(b));
    emitWaitHint(b, triple);
    LLVM::ReturnOp::create(b, ValueRange());
  }
}

static OwningOpRef<ModuleOp> readRuntime(ModuleOp module, StringRef text) {
  MLIRContext *context = module.getContext();
  auto runtime = parseSourceString<ModuleOp>(
      text, ParserConfig(context, /*verifyAfterParse=*/false));
  if (!runtime)
    llvm::reportFatalInternalError("the runtime's IR does not parse");
  adaptToTarget(*runtime, getSettings(module).triple);
  runtime->walk([&](Operation *op) {
    op->setLoc(module.getLoc());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(module.getLoc());
  });
  DenseMap<StringAttr, StringAttr> renamed;
  for (Operation &symbol : runtime->getOps()) {
    if (!isDefinition(&symbol))
      continue;
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol))
      function.setLinkage(LLVM::Linkage::Internal);
    StringAttr name = SymbolTable::getSymbolName(&symbol);
    renamed[name] = StringAttr::get(context, runtimePrefix + name.strref());
    SymbolTable::setSymbolName(&symbol, renamed[name]);
  }
  runtime->walk([&](Operation *op) {
    if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCallee())
      if (StringAttr name = renamed.lookup(call.getCalleeAttr().getAttr()))
        call.setCalleeAttr(FlatSymbolRefAttr::get(name));
    if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      if (StringAttr name =
              renamed.lookup(address.getGlobalNameAttr().getAttr()))
        address.setGlobalName(name);
  });
  return runtime;
}

RuntimeLinker::RuntimeLinker(ModuleOp module)
    : RuntimeLinker(module, runtimeText) {}

RuntimeLinker::RuntimeLinker(ModuleOp module, StringRef text)
    : module(module), runtime(readRuntime(module, text)), symbols(*runtime) {}

bool RuntimeLinker::isLinkedInto(ModuleOp module) {
  return llvm::any_of(module.getOps<LLVM::LLVMFuncOp>(), [](auto function) {
    return function.getName().starts_with(runtimePrefix);
  });
}

LLVM::LLVMFuncOp RuntimeLinker::find(StringRef name) const {
  return symbols.lookup<LLVM::LLVMFuncOp>((runtimePrefix + name).str());
}

LLVM::CallOp RuntimeLinker::call(ImplicitLocOpBuilder &b, StringRef name,
                                 ValueRange arguments) {
  LLVM::LLVMFuncOp callee = find(name);
  needed.insert(callee);
  return LLVM::CallOp::create(b, callee, arguments);
}

void RuntimeLinker::callAtUnload(ImplicitLocOpBuilder &b, StringRef name) {
  LLVM::LLVMFuncOp callee = find(name);
  needed.insert(callee);
  // After the program's own destructors, which may call the model.
  constexpr int32_t priority = 100;
  LLVM::GlobalDtorsOp::create(
      b, b.getArrayAttr(FlatSymbolRefAttr::get(callee.getSymNameAttr())),
      b.getI32ArrayAttr(priority),
      b.getArrayAttr(LLVM::ZeroAttr::get(b.getContext())));
}

LogicalResult RuntimeLinker::link() {
  // The list grows on the way.
  for (size_t number = 0; number < needed.size(); ++number)
    if (auto uses = SymbolTable::getSymbolUses(needed[number]))
      for (const SymbolTable::SymbolUse &use : *uses)
        needed.insert(symbols.lookup(use.getSymbolRef().getRootReference()));

  SymbolTable existing(module);
  for (Operation *symbol : needed) {
    StringAttr name = SymbolTable::getSymbolName(symbol);
    if (Operation *other = existing.lookup(name)) {
      auto ours = dyn_cast<LLVM::LLVMFuncOp>(symbol);
      auto theirs = dyn_cast<LLVM::LLVMFuncOp>(other);
      if (ours && theirs && ours.isExternal() && theirs.isExternal() &&
          ours.getFunctionType() == theirs.getFunctionType())
        continue;
      bool isExported =
          theirs && theirs.getLinkage() != LLVM::Linkage::Internal;
      if (!isDefinition(other) || isExported ||
          failed(existing.renameToUnique(other, {&symbols})))
        return other->emitError()
               << "native code needs the C library's " << name
               << ", but the module uses that name for something else; rename "
                  "it, or declare it as C does";
    }
    symbol->moveBefore(module.getBody(), module.getBody()->end());
  }
  return success();
}

} // namespace mlird::codegen
