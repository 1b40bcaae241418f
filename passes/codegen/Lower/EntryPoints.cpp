//===- EntryPoints.cpp - Exports public functions to C --------------------===//

#include "passes/codegen/Lower/CallingConvention.h"
#include "passes/codegen/Lower/Steps.h"
#include "passes/codegen/Target/Settings.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;

namespace mlird::codegen {

/// On an entry point, the name that it had.
constexpr StringLiteral entryAttribute = "mlird.entry";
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

static LogicalResult markEntryPoint(func::FuncOp function) {
  FunctionType type = function.getFunctionType();
  for (Type part :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    if (isa<UnrankedTensorType>(part))
      return function.emitError() << "entry point '" << function.getName()
                                  << "' needs ranked tensors, but has " << part;
  function->setAttr(entryAttribute, function.getNameAttr());
  return success();
}

LogicalResult markEntryPoints(ModuleOp module) {
  eraseTransformScripts(module);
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
                                "mlird.function." + function.getName());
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

/// The type with the same descriptor that takes none of it for granted.
static Type relax(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer || !buffer.getLayout().isIdentity())
    return type;
  SmallVector<int64_t> unknown(buffer.getRank(), ShapedType::kDynamic);
  return MemRefType::get(
      unknown, buffer.getElementType(),
      StridedLayoutAttr::get(type.getContext(), ShapedType::kDynamic, unknown),
      buffer.getMemorySpace());
}

/// Gives `argument` as a `type`, after asserting that it is one. Strides that
/// are never used, as along a size of 1, may be anything.
static Value checkDescriptor(ImplicitLocOpBuilder &b, BlockArgument argument,
                             MemRefType type, StringRef symbol) {
  auto index = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(b, n);
  };
  auto equals = [&](Value x, Value y) -> Value {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, x, y);
  };
  auto require = [&](Value condition, const Twine &problem) {
    cf::AssertOp::create(
        b, condition,
        (symbol + ": input " + Twine(argument.getArgNumber()) + " " + problem)
            .str());
  };
  auto given = memref::ExtractStridedMetadataOp::create(b, argument);
  Value isDense = equals(given.getOffset(), index(0));
  OpFoldResult count = b.getIndexAttr(1);
  Value countValue = index(1);
  SmallVector<OpFoldResult> sizes(type.getRank()), strides(type.getRank());
  for (int64_t axis : llvm::reverse(llvm::seq(type.getRank()))) {
    Value size = given.getSizes()[axis];
    sizes[axis] = size;
    if (!type.isDynamicDim(axis)) {
      int64_t wanted = type.getDimSize(axis);
      require(equals(size, index(wanted)),
              "must have size " + Twine(wanted) + " along axis " + Twine(axis));
      sizes[axis] = b.getIndexAttr(wanted);
      size = index(wanted);
    }
    strides[axis] = count;
    Value fits =
        arith::OrIOp::create(b, equals(size, index(1)),
                             equals(given.getStrides()[axis], countValue));
    isDense = arith::AndIOp::create(b, isDense, fits);
    countValue = arith::MulIOp::create(b, countValue, size);
    if (isa<Attribute>(count) && !type.isDynamicDim(axis))
      count =
          b.getIndexAttr(*getConstantIntValue(count) * type.getDimSize(axis));
    else
      count = countValue;
  }
  require(arith::OrIOp::create(b, isDense, equals(countValue, index(0))),
          "must be dense and row-major, with offset 0");
  return memref::ReinterpretCastOp::create(b, type, given.getBaseBuffer(),
                                           b.getIndexAttr(0), sizes, strides);
}

static func::FuncOp wrap(func::FuncOp function, StringRef symbol) {
  ImplicitLocOpBuilder b(function.getLoc(), function);
  auto wrapper = func::FuncOp::create(
      b, (wrapperPrefix + symbol).str(),
      b.getFunctionType(llvm::map_to_vector(function.getArgumentTypes(), relax),
                        function.getResultTypes()));
  wrapper->setAttr(interfaceAttribute, b.getUnitAttr());
  b.setInsertionPointToStart(wrapper.addEntryBlock());
  SmallVector<Value> inputs;
  for (auto [argument, type] :
       llvm::zip(wrapper.getArguments(), function.getArgumentTypes()))
    inputs.push_back(
        argument.getType() == type
            ? argument
            : checkDescriptor(b, argument, cast<MemRefType>(type), symbol));
  func::ReturnOp::create(
      b, func::CallOp::create(b, function, inputs).getResults());
  return wrapper;
}

LogicalResult wrapEntryPoints(ModuleOp module) {
  FailureOr<Target> target = findTarget(module);
  if (failed(target) || failed(adaptToCalleesInC(module, *target)))
    return failure();
  llvm::StringMap<StringAttr> owners;
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    auto name =
        dyn_cast_or_null<StringAttr>(function->removeAttr(entryAttribute));
    if (!name)
      continue;
    std::string symbol = makeIdentifier(
        (getSettings(module).symbolPrefix + "_" + name.strref()).str());
    if (auto [owner, isNew] = owners.try_emplace(symbol, name); !isNew)
      return function.emitError()
             << "entry points " << owner->second << " and " << name
             << " would both be exported as '" << symbol << "'";
    if (failed(adaptToCallerInC(wrap(function, symbol), name, *target)))
      return failure();
  }
  if (owners.empty())
    return emitError(module.getLoc(),
                     "the module has no public function to export");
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
