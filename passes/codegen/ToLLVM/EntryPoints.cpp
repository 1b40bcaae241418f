//===- EntryPoints.cpp - Exports public functions to C --------------------===//

#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Memory/Memrefs.h"
#include "passes/codegen/Target/Checking.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/ToLLVM/CallingConvention.h"
#include "passes/codegen/ToLLVM/Descriptors.h"
#include "passes/codegen/ToLLVM/Steps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace mlird::codegen {

/// On an entry point that had memrefs in its signature before bufferization.
constexpr StringLiteral memrefsAttribute = "mlird.passes_memrefs";
/// In its place if an instance is to call it: which inputs were memrefs.
constexpr StringLiteral inPlaceAttribute = "mlird.in_place";
constexpr StringLiteral interfaceAttribute = "llvm.emit_c_interface";
/// A wrapper is named this and then the symbol to export.
constexpr StringLiteral wrapperPrefix = "mlird.entry.";

/// A script that came with its payload has done its work.
static void eraseTransformScripts(ModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (op.getName().getDialectNamespace() == "transform" ||
        (isa<ModuleOp>(op) && op.hasAttr("transform.with_named_sequence")))
      op.erase();
}

static void noteMemrefPorts(func::FuncOp function) {
  auto module = function->getParentOfType<ModuleOp>();
  auto isMemref = llvm::IsaPred<BaseMemRefType>;
  bool givesMemrefs = llvm::any_of(function.getResultTypes(), isMemref);
  if (!givesMemrefs && llvm::none_of(function.getArgumentTypes(), isMemref))
    return;
  Builder b(function);
  // The runtime frees each result, which may not be what such a module means.
  if (!module->hasAttr(callMemrefsAttribute) ||
      (givesMemrefs && getMemrefs(module) == Memrefs::Freed))
    function->setAttr(memrefsAttribute, b.getUnitAttr());
  else
    function->setAttr(inPlaceAttribute,
                      b.getDenseBoolArrayAttr(llvm::map_to_vector(
                          function.getArgumentTypes(), isMemref)));
}

static LogicalResult markEntryPoint(func::FuncOp function) {
  FunctionType type = function.getFunctionType();
  for (Type part :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    if (isa<UnrankedTensorType>(part))
      return function.emitError() << "entry point '" << function.getName()
                                  << "' needs ranked tensors, but has " << part;
  // The module may have been through the first stages already.
  if (function.getName().starts_with(wrapperPrefix) &&
      function->hasAttr(interfaceAttribute))
    return function.emitError(
        "the module is partly lowered; finish with the stages that follow "
        "codegen-memory");
  if (function->hasAttr(entryAttribute))
    return success();
  function->setAttr(entryAttribute, function.getNameAttr());
  noteMemrefPorts(function);
  return success();
}

/// `mlird check` has none of the libraries that upstream prints with, and would
/// not read what they print.
static void erasePrints(ModuleOp module) {
  llvm::Regex printer("^(_mlir_ciface_)?print(Memref.*|[IUF][0-9]+|BF16|Open|"
                      "Close|Comma|Newline|String|Flops)$");
  DenseSet<Attribute> printers;
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function.isExternal() && function.getNumResults() == 0 &&
        printer.match(function.getName()))
      printers.insert(FlatSymbolRefAttr::get(function.getNameAttr()));
  module.walk([&](Operation *op) {
    auto call = dyn_cast<CallOpInterface>(op);
    if (isa<vector::PrintOp>(op) ||
        (call && printers.contains(
                     dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))))
      op->erase();
  });
}

LogicalResult markEntryPoints(ModuleOp module) {
  eraseTransformScripts(module);
  if (module->hasAttr(plainAttribute) || module->hasAttr(callMemrefsAttribute))
    erasePrints(module);
  for (ModuleOp nested : module.getOps<ModuleOp>())
    return nested.emitError("a nested module cannot be made into native code");

  DenseMap<StringAttr, StringAttr> renamed;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (function.isPublic() && failed(markEntryPoint(function)))
      return failure();
    function->removeAttr(interfaceAttribute);
    auto name = StringAttr::get(module.getContext(),
                                functionPrefix + function.getName());
    renamed[function.getNameAttr()] = name;
    function.setSymNameAttr(name);
  }
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr use) -> Attribute {
    StringAttr name = renamed.lookup(use.getAttr());
    return name ? FlatSymbolRefAttr::get(name) : use;
  });
  replacer.recursivelyReplaceElementsIn(module);
  return success();
}

/// Whether C gets the `results` in a struct whose fields are stored one by one.
/// Upstream does the rest, as it moves a descriptor of unknown rank to the
/// heap.
static bool hasResultStruct(TypeRange results) {
  return (results.size() > 1 ||
          llvm::any_of(results, llvm::IsaPred<MemRefType>)) &&
         llvm::none_of(results, llvm::IsaPred<UnrankedMemRefType>);
}

/// Calls `function`, or else takes its body unless it `isCalled` elsewhere.
static SmallVector<Value> callOrInline(ImplicitLocOpBuilder &b,
                                       func::FuncOp function, ValueRange inputs,
                                       bool isCalled) {
  if (isCalled || !function.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(function.front().back()))
    return func::CallOp::create(b, function, inputs).getResults();
  Operation *exit = function.front().getTerminator();
  IRRewriter rewriter(b);
  rewriter.mergeBlocks(&function.front(), b.getBlock(), inputs);
  SmallVector<Value> results = exit->getOperands();
  exit->erase();
  function.erase();
  return results;
}

/// Descriptors stay behind their pointers until the body needs them. Passing
/// them all at once would take LLVM quadratic time in their number.
///
///   func @f(%x: memref<4xf32>) -> (memref<4xf32>, i32)
///   =>   func @mlird.entry.f(%results: !llvm.ptr, %x: !llvm.ptr)
static func::FuncOp wrap(func::FuncOp function, StringRef symbol, bool isCalled,
                         const ValueMemory &memory) {
  ImplicitLocOpBuilder b(function.getLoc(), function);
  FunctionType type = function.getFunctionType();
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  bool hasStruct = hasResultStruct(type.getResults());
  SmallVector<Type> parameters(hasStruct ? 1 : 0, pointer);
  for (Type input : type.getInputs())
    parameters.push_back(isa<BaseMemRefType>(input) ? pointer : input);
  auto wrapper = func::FuncOp::create(
      b, (wrapperPrefix + symbol).str(),
      b.getFunctionType(parameters,
                        hasStruct ? TypeRange() : type.getResults()));
  wrapper->setAttr(interfaceAttribute, b.getUnitAttr());
  b.setInsertionPointToStart(wrapper.addEntryBlock());

  SmallVector<Value> inputs(
      wrapper.getArguments().take_back(type.getNumInputs()));
  for (auto [number, input] : llvm::enumerate(inputs))
    if (auto buffer = dyn_cast<BaseMemRefType>(type.getInput(number)))
      input = loadCheckedDescriptor(b, memory, input, buffer,
                                    symbol + ": input " + Twine(number));
  SmallVector<Value> results = callOrInline(b, function, inputs, isCalled);
  if (hasStruct) {
    Type fields = LLVM::LLVMStructType::getLiteral(
        b.getContext(),
        llvm::map_to_vector(type.getResults(), [&](Type result) {
          return memory.getStoredType(result);
        }));
    for (auto [number, result] : llvm::enumerate(results)) {
      memory.store(
          b, result,
          LLVM::GEPOp::create(
              b, pointer, fields, wrapper.getArgument(0),
              ArrayRef<LLVM::GEPArg>{0, static_cast<int32_t>(number)}));
      if (auto buffer = dyn_cast<MemRefType>(result.getType());
          buffer && buffer.hasStaticShape())
        b.getBlock()->back().setAttr(outputAttribute,
                                     b.getI64IntegerAttr(int64_t(number)));
    }
    results.clear();
  }
  func::ReturnOp::create(b, results);
  return wrapper;
}

LogicalResult wrapEntryPoints(ModuleOp module) {
  FailureOr<Target> target = findTarget(module);
  if (failed(target) || failed(adaptToCalleesInC(module, *target)))
    return failure();
  ValueMemory memory(module.getContext());
  SymbolTableCollection symbols;
  SymbolUserMap uses(symbols, module);
  InvokerBuilder invokers(module);
  StringRef prefix = getSettings(module).symbolPrefix;
  llvm::StringMap<StringAttr> owners;
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    auto name =
        dyn_cast_or_null<StringAttr>(function->removeAttr(entryAttribute));
    if (!name)
      continue;
    std::string symbol = makeIdentifier((prefix + "_" + name.strref()).str());
    if (auto [owner, isNew] = owners.try_emplace(symbol, name); !isNew)
      return function.emitError()
             << "entry points " << owner->second << " and " << name
             << " would both be exported as '" << symbol << "'";
    if (failed(checkCallableFromC(function, name, *target)))
      return failure();
    for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                              function.getResultTypes()))
      if (!memory.getStoredType(type))
        return function.emitError()
               << "entry point " << name << " passes " << type
               << ", which native code does not have";
    lowering::Signature signature = lowering::getSignature(function);
    bool hadMemrefs = function->removeAttr(memrefsAttribute) != nullptr;
    auto inPlace = dyn_cast_or_null<DenseBoolArrayAttr>(
        function->removeAttr(inPlaceAttribute));
    func::FuncOp wrapper =
        wrap(function, symbol, !uses.useEmpty(function), memory);
    adaptToCallerInC(wrapper, *target);
    invokers.add(wrapper, name, StringRef(symbol).substr(prefix.size() + 1),
                 signature, hadMemrefs,
                 inPlace ? inPlace.asArrayRef() : ArrayRef<bool>());
  }
  if (owners.empty())
    return emitError(module.getLoc(),
                     "the module has no public function to export");
  invokers.finish();
  return success();
}

Operation *findUnloweredOp(ModuleOp module) {
  Operation *found = nullptr;
  module.getBodyRegion().walk([&](Operation *op) {
    // A cast that is left points at the op that is to blame.
    if (!isa_and_present<LLVM::LLVMDialect>(op->getDialect()) &&
        (!found || isa<UnrealizedConversionCastOp>(found)))
      found = op;
  });
  return found;
}

LogicalResult exportEntryPoints(ModuleOp module) {
  if (Operation *op = findUnloweredOp(module))
    return op->emitOpError("cannot be made into native code");
  SymbolTable symbols(module);
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (global.getValueOrNull() || global.getInitializerBlock())
      global.setLinkage(LLVM::Linkage::Private);
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    StringRef name = function.getName();
    function->removeAttr(interfaceAttribute);
    if (function.isExternal())
      continue;
    if (!name.consume_front("_mlir_ciface_") ||
        !name.consume_front(wrapperPrefix)) {
      function.setLinkage(LLVM::Linkage::Internal);
      function.removeComdatAttr();
    } else if (symbols.lookup(name)) {
      return function.emitError()
             << "the symbol '" << name << "' is taken; choose another prefix";
    } else {
      function.setSymName(name);
      returnComplexByValue(function);
    }
  }
  return success();
}

} // namespace mlird::codegen
