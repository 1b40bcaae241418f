//===- Library.cpp - Adds the runtime and what the runner calls -----------===//

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/RuntimeLinker.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/plain/Poison.h"
#include "passes/plain/Ports.h"
#include "passes/plain/Steps.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
namespace json = llvm::json;

namespace mlird::plain {
namespace {

constexpr char runtimeText[] =
#include "passes/plain/Runtime.mlir.inc"
    ;

class LibraryMaker {
public:
  explicit LibraryMaker(ModuleOp module)
      : module(module), b(module), runtime(module, runtimeText),
        prefix(codegen::getSettings(module).symbolPrefix) {}

  LogicalResult make();

private:
  LLVM::LLVMFuncOp startFunction(const Twine &name, Type result,
                                 ArrayRef<Type> parameters);
  void forward(const Twine &name, StringRef callee,
               ArrayRef<StringRef> constants = {});
  int64_t addInitializer();
  void addEntry(LLVM::LLVMFuncOp function, StringRef name);
  LogicalResult linkRuntime();

  ModuleOp module;
  Builder b;
  codegen::RuntimeLinker runtime;
  StringRef prefix;
  json::Array entries, skipped;
  llvm::StringSet<> identifiers;
};

} // namespace

constexpr StringLiteral initializerName = "mlird.initialize";

LLVM::LLVMFuncOp LibraryMaker::startFunction(const Twine &name, Type result,
                                             ArrayRef<Type> parameters) {
  b.setInsertionPointToEnd(module.getBody());
  auto function = LLVM::LLVMFuncOp::create(
      b, name.str(),
      LLVM::LLVMFunctionType::get(
          result ? result : b.getType<LLVM::LLVMVoidType>(), parameters),
      LLVM::Linkage::Internal);
  b.setInsertionPointToStart(function.addEntryBlock(b));
  return function;
}

/// Exports a function of the runtime, with symbols for its last arguments.
void LibraryMaker::forward(const Twine &name, StringRef callee,
                           ArrayRef<StringRef> constants) {
  LLVM::LLVMFunctionType type = runtime.getType(callee);
  LLVM::LLVMFuncOp function = startFunction(
      codegen::getLibrarySymbol(prefix, name), type.getReturnType(),
      type.getParams().drop_back(constants.size()));
  function.setLinkage(LLVM::Linkage::External);
  SmallVector<Value> arguments(function.getArguments());
  for (StringRef symbol : constants)
    arguments.push_back(
        LLVM::AddressOfOp::create(b, b.getPointerType(), symbol));
  LLVM::ReturnOp::create(b, runtime.call(b, callee, arguments).getResults());
}

static bool isUnset(LLVM::GlobalOp global) {
  Block *body = global.getInitializerBlock();
  if (!body)
    return !global.getValueOrNull();
  return isa<LLVM::UndefOp, LLVM::PoisonOp>(body->front()) &&
         body->getOperations().size() == 2;
}

/// Sets each mutable global from a constant copy of its first value, or to the
/// unset byte. Gives the bytes of them all.
int64_t LibraryMaker::addInitializer() {
  auto globals = llvm::to_vector(module.getOps<LLVM::GlobalOp>());
  startFunction(initializerName, nullptr, {});
  Value byte = b.loadUnsetByte();
  DataLayout layout(module);
  int64_t stateBytes = 0;
  for (LLVM::GlobalOp global : globals) {
    bool isElsewhere = !global.getValueOrNull() &&
                       !global.getInitializerBlock() &&
                       global.getLinkage() == LLVM::Linkage::External;
    if (isElsewhere || global.getSymName() == unsetByteName ||
        global.getSymName() == poisonFatesName)
      continue;
    global.setLinkage(LLVM::Linkage::Private);
    if (global.getConstant())
      continue;
    stateBytes += int64_t(layout.getTypeSize(global.getType()));
    Value target = LLVM::AddressOfOp::create(b, global);
    Value bytes = b.get(b.getBytes(global.getType()));
    if (isUnset(global)) {
      LLVM::MemsetOp::create(b, target, byte, bytes, /*isVolatile=*/false);
      continue;
    }
    LLVM::GlobalOp first = global.clone();
    first.setSymName(("mlird.first." + global.getSymName()).str());
    first.setConstant(true);
    module.push_back(first);
    global.removeValueAttr();
    global.getInitializerRegion().dropAllReferences();
    global.getInitializerRegion().getBlocks().clear();
    LLVM::MemcpyOp::create(b, target, LLVM::AddressOfOp::create(b, first),
                           bytes, /*isVolatile=*/false);
  }
  LLVM::ReturnOp::create(b, ValueRange());
  return stateBytes;
}

void LibraryMaker::addEntry(LLVM::LLVMFuncOp function, StringRef name) {
  std::string identifier =
      codegen::makeIdentifier(("_" + name).str()).substr(1);
  while (!identifiers.insert(identifier).second)
    identifier += '_';
  b.startAt(function);
  LLVM::LLVMFuncOp invoker =
      startFunction(codegen::invokerPrefix + identifier, nullptr,
                    {b.getPointerType(), b.getPointerType()});
  std::optional<Ports> ports = readPorts(function);
  std::string reason =
      ports ? buildCall(b, function, *ports, invoker.getArgument(0),
                        invoker.getArgument(1))
            : "its attribute mlird.ports is missing or malformed";
  if (!reason.empty()) {
    invoker.erase();
    skipped.push_back(
        json::Object{{"name", lowering::toUtf8(name)}, {"reason", reason}});
    return;
  }
  LLVM::ReturnOp::create(b, ValueRange());
  forward("run_" + identifier, "run", invoker.getName());
  auto inPlace = llvm::map_to_vector(
      ports->signature.inputs,
      [](const lowering::Port &port) { return isa<MemRefType>(port.type); });
  entries.push_back(codegen::describeEntry(
      name, codegen::getLibrarySymbol(prefix, "run_" + identifier),
      ports->signature, inPlace));
}

/// The function of the runtime that stands for a declared one, if any.
static StringRef findStandIn(StringRef name) {
  if (name.consume_front(runtimePrefix))
    return name;
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"malloc", "_mlir_memref_to_llvm_alloc"}, "allocate")
      .Cases({"aligned_alloc", "_mlir_memref_to_llvm_aligned_alloc"},
             "allocateAligned")
      .Case("calloc", "allocateZeros")
      .Cases({"free", "_mlir_memref_to_llvm_free"}, "deallocate")
      .Case("memrefCopy", "copyUnranked")
      .Case("puts", "keepMessage")
      .Case("abort", "failWithMessage")
      .Default("");
}

LogicalResult LibraryMaker::linkRuntime() {
  SmallVector<LLVM::CallOp> calls;
  module.walk([&](LLVM::CallOp call) { calls.push_back(call); });
  for (LLVM::CallOp call : calls) {
    StringRef name = findStandIn(call.getCallee().value_or(""));
    if (name.empty())
      continue;
    if (!runtime.has(name))
      return call.emitOpError("calls a function that the runtime lacks");
    b.startAt(call);
    LLVM::CallOp replacement = runtime.call(b, name, call.getArgOperands());
    if (call.getNumResults() > replacement.getNumResults())
      return call.emitOpError("has other results than the runtime's function");
    if (call.getNumResults())
      call.getResult().replaceAllUsesWith(replacement.getResult());
    call.erase();
  }
  for (auto function : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>()))
    if (!findStandIn(function.getName()).empty())
      function.erase();
  return runtime.link();
}

LogicalResult LibraryMaker::make() {
  auto functions = llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>());
  int64_t stateBytes = addInitializer();
  b.setInsertionPointToEnd(module.getBody());
  LLVM::GlobalOp::create(b, b.getI8Type(), /*isConstant=*/false,
                         LLVM::Linkage::External, memrefGapName,
                         b.getI8IntegerAttr(0));
  for (LLVM::LLVMFuncOp function : functions) {
    if (function.isExternal())
      continue;
    function.setLinkage(LLVM::Linkage::Internal);
    function.removeComdatAttr();
    if (auto name =
            function->getAttrOfType<StringAttr>(codegen::entryAttribute))
      addEntry(function, name);
  }
  if (entries.empty() && skipped.empty())
    return emitError(module.getLoc(),
                     "the module has no public function to export");
  forward("create", "create", {initializerName, unsetByteName});
  forward("reset", "reset");
  forward("destroy", "destroy");
  forward("error", "getError");
  forward("set_threads", "setThreads");

  codegen::setDescription(module,
                          json::Object{{"interface", 1},
                                       {"prefix", prefix.str()},
                                       {"state_bytes", stateBytes},
                                       {"scratch_bytes", 0},
                                       {"entries", std::move(entries)},
                                       {"skipped", std::move(skipped)}});
  b.setInsertionPointToEnd(module.getBody());
  codegen::createText(b, codegen::getLibrarySymbol(prefix, "description"),
                      codegen::getDescriptionText(module))
      .setLinkage(LLVM::Linkage::External);
  return linkRuntime();
}

LogicalResult makeLibrary(ModuleOp module) {
  if (Operation *op = codegen::findUnloweredOp(module))
    return op->emitOpError("must be converted to the LLVM dialect first");
  if (codegen::getDescriptionText(module).empty())
    return LibraryMaker(module).make();
  // `lower-to-llvm` has made a library of it, which lacks only this symbol.
  Builder(module).defineUnsetByte();
  return success();
}

} // namespace mlird::plain
