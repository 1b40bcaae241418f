//===- Ports.cpp - An entry point's signature, through passes -------------===//

#include "passes/plain/Ports.h"

#include "passes/codegen/Library/Description.h"
#include "passes/codegen/Target/Checking.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "passes/plain/Steps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;
using mlird::lowering::Port;

namespace mlird::plain {

constexpr StringLiteral portsAttribute = "mlird.ports";

/// Keeps the type and the attributes of the ports as func.func does.
static void writePorts(Operation *function, const Ports &ports) {
  mlir::Builder b(function);
  auto getTypes = [](ArrayRef<Port> side) {
    return llvm::map_to_vector(side,
                               [](const Port &port) { return port.type; });
  };
  auto getAttributes = [&](ArrayRef<Port> side) {
    return b.getArrayAttr(
        llvm::map_to_vector(side, [&](const Port &port) -> Attribute {
          return getPortAttributes(port).getDictionary(b.getContext());
        }));
  };
  const auto &[inputs, outputs] = ports.signature;
  NamedAttrList note;
  note.set("type", TypeAttr::get(
                       b.getFunctionType(getTypes(inputs), getTypes(outputs))));
  note.set("inputs", getAttributes(inputs));
  note.set("outputs", getAttributes(outputs));
  note.set("returned", b.getDenseI64ArrayAttr(ports.returned));
  function->setAttr(portsAttribute, note.getDictionary(b.getContext()));
}

std::optional<Ports> readPorts(Operation *function) {
  auto note = function->getAttrOfType<DictionaryAttr>(portsAttribute);
  if (!note)
    return std::nullopt;
  auto noted = note.getAs<TypeAttr>("type");
  auto type = noted ? dyn_cast<FunctionType>(noted.getValue()) : nullptr;
  auto inputs = note.getAs<ArrayAttr>("inputs");
  auto outputs = note.getAs<ArrayAttr>("outputs");
  auto returned = note.getAs<DenseI64ArrayAttr>("returned");
  auto fits = [](ArrayAttr side, size_t count) {
    return side && side.size() == count &&
           llvm::all_of(side, llvm::IsaPred<DictionaryAttr>);
  };
  if (!type || !fits(inputs, type.getNumInputs()) ||
      !fits(outputs, type.getNumResults()) || !returned ||
      returned.size() != type.getNumResults() ||
      llvm::any_of(returned.asArrayRef(),
                   [&](int64_t input) { return input >= type.getNumInputs(); }))
    return std::nullopt;
  function->getContext()->loadDialect<func::FuncDialect>();
  OwningOpRef<func::FuncOp> standIn =
      func::FuncOp::create(function->getLoc(), "ports", type);
  standIn->setArgAttrsAttr(inputs);
  standIn->setResAttrsAttr(outputs);
  return Ports{lowering::getSignature(*standIn),
               llvm::to_vector(returned.asArrayRef())};
}

/// As `drop-equivalent-buffer-results` finds them.
static SmallVector<int64_t> findReturnedInputs(func::FuncOp function) {
  SmallVector<int64_t> returned(function.getNumResults(), -1);
  auto exits = function.getOps<func::ReturnOp>();
  if (!llvm::hasSingleElement(exits))
    return returned;
  for (auto [input, result] :
       llvm::zip(returned, (*exits.begin()).getOperands())) {
    Value source = result;
    while (auto cast = source.getDefiningOp<memref::CastOp>())
      source = cast.getSource();
    auto argument = dyn_cast<BlockArgument>(source);
    if (argument && argument.getOwner()->isEntryBlock() &&
        isa<MemRefType>(argument.getType()))
      input = argument.getArgNumber();
  }
  return returned;
}

/// Whether a pass has dropped results, or made arguments of them, since the
/// function's ports were noted.
static bool hasLostResults(func::FuncOp function) {
  std::optional<Ports> noted = readPorts(function);
  return noted && noted->signature.outputs.size() > function.getNumResults() &&
         llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<MemRefType>);
}

void notePorts(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic() && !function.isExternal() &&
        !hasLostResults(function))
      writePorts(function, {lowering::getSignature(function),
                            findReturnedInputs(function)});
}

/// A function that has been converted or has lost results takes no tensors.
static void noteBufferized(Operation *function) {
  std::optional<Ports> ports = readPorts(function);
  if (!ports)
    return;
  for (Port &port :
       llvm::concat<Port>(ports->signature.inputs, ports->signature.outputs))
    if (auto tensor = dyn_cast<RankedTensorType>(port.type);
        tensor && MemRefType::isValidElementType(tensor.getElementType()))
      port.type = MemRefType::get(tensor.getShape(), tensor.getElementType());
  writePorts(function, *ports);
}

/// Does for the LLVM dialect what `codegen-mark-entry-points` does for func.
static void markConverted(ModuleOp module) {
  DenseMap<StringAttr, StringAttr> renamed;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal())
      continue;
    if (function.isPublic() &&
        function.getLinkage() == LLVM::Linkage::External &&
        !function.getName().starts_with("_mlir_ciface_")) {
      if (!function->hasAttr(codegen::entryAttribute))
        function->setAttr(codegen::entryAttribute, function.getNameAttr());
      if (!function->hasAttr(portsAttribute))
        writePorts(function,
                   {lowering::getSignature(function),
                    SmallVector<int64_t>(function.getNumResults(), -1)});
      noteBufferized(function);
    } else {
      function->removeAttr(codegen::entryAttribute);
    }
    StringAttr name = function.getSymNameAttr();
    function.setSymName((codegen::functionPrefix + name.strref()).str());
    renamed[name] = function.getSymNameAttr();
  }
  if (renamed.empty())
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr use) -> Attribute {
    StringAttr name = renamed.lookup(use.getAttr());
    return name ? FlatSymbolRefAttr::get(name) : use;
  });
  replacer.recursivelyReplaceElementsIn(module);
}

LogicalResult markEntryPoints(ModuleOp module) {
  module->setAttr(codegen::plainAttribute, UnitAttr::get(module.getContext()));
  bool isHalfWay = !codegen::getDescriptionText(module).empty();
  for (auto function : module.getOps<FunctionOpInterface>())
    isHalfWay |=
        function.isExternal() && function.getName().starts_with("mlird.");
  if (isHalfWay)
    return emitError(module.getLoc(),
                     "the plain path cannot take over from this stage of "
                     "lower-to-llvm; give --lower-with the stages that follow");
  for (auto function : module.getOps<func::FuncOp>())
    if (hasLostResults(function))
      noteBufferized(function);
  notePorts(module);
  markConverted(module);
  return codegen::markEntryPoints(module);
}

} // namespace mlird::plain
