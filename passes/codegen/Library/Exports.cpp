//===- Exports.cpp - The functions that the header declares ---------------===//

#include "passes/codegen/Library/Exports.h"

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/Nodes/Strings.h"
#include "passes/codegen/Target/Settings.h"

using namespace mlir;

namespace mlird::codegen {

LogicalResult exportInstances(ModuleOp module, const State &state,
                              const Needs &needs, RuntimeLinker &runtime) {
  SmallVector<LLVM::LLVMFuncOp> invokers;
  int64_t frameBytes = 0;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (auto bytes = dyn_cast_or_null<IntegerAttr>(
            function->removeAttr(frameBytesAttribute))) {
      invokers.push_back(function);
      frameBytes = std::max(frameBytes, bytes.getValue().getSExtValue());
    }
  }
  if (invokers.empty())
    return success();

  SymbolTable symbols(module);
  auto b = ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  std::array<int64_t, tables::ModelWords> table;
  table[tables::ModelStateBytes] = state.bytes;
  table[tables::ModelStateAlignment] = state.alignment;
  table[tables::ModelFrameBytes] = frameBytes;
  table[tables::ModelScratchBytes] = needs.scratchBytes;
  LLVM::GlobalOp model = createTable(b, "mlird.model", table);
  StringRef prefix = getSettings(module).symbolPrefix;
  SmallVector<Operation *> exported;

  Type pointer = b.getType<LLVM::LLVMPointerType>();
  // Weak, so that objects which have one prefix but different entry points
  // still link. A call refuses an instance of the other object.
  auto forward = [&](StringRef symbol, StringRef callee,
                     ArrayRef<Operation *> constants = {}) {
    OpBuilder::InsertionGuard guard(b);
    LLVM::LLVMFunctionType type = runtime.getType(callee);
    Type result = type.getReturnType();
    auto function = LLVM::LLVMFuncOp::create(
        b, symbol,
        LLVM::LLVMFunctionType::get(
            result, type.getParams().drop_back(constants.size())),
        callee == "run" ? LLVM::Linkage::External : LLVM::Linkage::Weak);
    if (result.isInteger())
      function.setResultAttr(0, LLVM::LLVMDialect::getSExtAttrName(),
                             b.getUnitAttr());
    b.setInsertionPointToStart(function.addEntryBlock(b));
    SmallVector<Value> arguments(function.getArguments());
    for (Operation *constant : constants)
      arguments.push_back(LLVM::AddressOfOp::create(
          b, pointer, SymbolTable::getSymbolName(constant).strref()));
    LLVM::ReturnOp::create(b, runtime.call(b, callee, arguments).getResults());
    exported.push_back(function);
  };
  forward(getLibrarySymbol(prefix, "create"), "create",
          {model, state.initializer});
  forward(getLibrarySymbol(prefix, "reset"), "reset");
  forward(getLibrarySymbol(prefix, "destroy"), "destroy");
  forward(getLibrarySymbol(prefix, "error"), "getError");
  forward(getLibrarySymbol(prefix, "needs_reset"), "needsReset");
  forward(getLibrarySymbol(prefix, "set_threads"),
          needs.sharesLoops ? "setThreads" : "setNoThreads");
  forward(getLibrarySymbol(prefix, "set_parallel_for"), "setParallelFor");
  llvm::json::Object description = getDescription(module);
  llvm::StringMap<llvm::json::Object *> entries = indexEntries(description);
  for (LLVM::LLVMFuncOp invoker : invokers) {
    StringRef identifier = invoker.getName().substr(invokerPrefix.size());
    Operation *ports = symbols.lookup((portsPrefix + identifier).str());
    Operation *names = symbols.lookup((namesPrefix + identifier).str());
    if (!ports || !names)
      return invoker.emitError("the tables of this entry point are missing");
    std::string symbol = getLibrarySymbol(prefix, "run_" + identifier);
    const llvm::json::Object *entry = entries.lookup(symbol);
    if (!entry || !entry->getString("header_symbol"))
      return invoker.emitError("the description lacks this entry point");
    for (StringRef name :
         {StringRef(symbol), *entry->getString("header_symbol")})
      forward(name, "run", {model, ports, names, invoker});
  }

  description["state_bytes"] = state.bytes;
  description["scratch_bytes"] = needs.scratchBytes;
  setDescription(module, std::move(description));
  LLVM::GlobalOp text = createText(b, getLibrarySymbol(prefix, "description"),
                                   getDescriptionText(module));
  text.setLinkage(LLVM::Linkage::Weak);
  exported.push_back(text);

  for (Operation *symbol : exported)
    if (StringAttr name = SymbolTable::getSymbolName(symbol);
        symbols.lookup(name))
      return emitError(module.getLoc()) << "the symbol '" << name.strref()
                                        << "' is taken; choose another prefix";
  return success();
}

} // namespace mlird::codegen
