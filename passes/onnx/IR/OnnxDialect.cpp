//===- OnnxDialect.cpp - The onnx dialect and its registered ops ----------===//

#include "passes/onnx/IR/OnnxDialect.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlird::onnx;

#include "passes/onnx/IR/OnnxDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/onnx/IR/OnnxTypes.cpp.inc"

#define GET_OP_CLASSES
#include "passes/onnx/IR/OnnxOps.cpp.inc"

void OnnxDialect::initialize() {
  addTypes<UnknownType>();
  addOperations<
#define GET_OP_LIST
#include "passes/onnx/IR/OnnxOps.cpp.inc"
      >();
  allowUnknownOperations();
}

Operation *OnnxDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  auto elements = dyn_cast<ElementsAttr>(value);
  if (!elements || elements.getType() != type)
    return nullptr;
  return ConstantOp::create(builder, loc, elements);
}

LogicalResult OnnxDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  if (attribute.getName() != opsetAttrName)
    return success();
  auto opset = dyn_cast<IntegerAttr>(attribute.getValue());
  if (opset && opset.getValue().sge(oldestOpset) &&
      opset.getValue().sle(newestOpset))
    return success();
  return emitError(op->getLoc())
         << "'" << opsetAttrName << "' must be an integer from " << oldestOpset
         << " to " << newestOpset;
}

namespace {
/// ONNX operators are functions of their inputs, except for the random ones.
/// Of other domains, and of subgraphs, nothing is known.
struct NodeEffects : MemoryEffectOpInterface::FallbackModel<NodeEffects> {
  void
  getEffects(Operation *op,
             SmallVectorImpl<MemoryEffects::EffectInstance> &effects) const {
    StringRef name = op->getName().stripDialect();
    if (op->getNumRegions() == 0 && !name.starts_with("Random") &&
        !llvm::is_contained({"Bernoulli", "Custom", "Dropout", "Multinomial"},
                            name))
      return;
    effects.emplace_back(MemoryEffects::Read::get());
    effects.emplace_back(MemoryEffects::Write::get());
  }
};
} // namespace

void *OnnxDialect::getRegisteredInterfaceForOp(TypeID interface,
                                               OperationName name) {
  static const NodeEffects effects;
  if (name.isRegistered() ||
      interface != TypeID::get<MemoryEffectOpInterface>())
    return nullptr;
  return const_cast<NodeEffects *>(&effects);
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

static LogicalResult verifySubgraph(Region &region, StringRef name,
                                    size_t inputs, size_t outputs) {
  Operation *op = region.getParentOp();
  Block &block = region.front();
  auto yield = block.empty() ? YieldOp() : dyn_cast<YieldOp>(block.back());
  if (!yield)
    return emitNodeError(op) << name << " must end in onnx.Yield";
  if (!llvm::all_of(block.getArgumentTypes(), llvm::IsaPred<TensorType>))
    return emitNodeError(op) << name << " must take tensors";
  if (block.getNumArguments() != inputs)
    return emitNodeError(op) << name << " has " << block.getNumArguments()
                             << " inputs, but needs " << inputs;
  if (yield.getNumOperands() != outputs)
    return emitNodeError(op) << name << " has " << yield.getNumOperands()
                             << " outputs, but needs " << outputs;
  return success();
}

LogicalResult IfOp::verifyRegions() {
  if (failed(
          verifySubgraph(getThenBranch(), "then_branch", 0, getNumResults())))
    return failure();
  return verifySubgraph(getElseBranch(), "else_branch", 0, getNumResults());
}

LogicalResult LoopOp::verifyRegions() {
  size_t carried = getInitialValues().size();
  if (getNumResults() < carried)
    return emitNodeError(*this) << "has " << getNumResults() << " outputs for "
                                << carried << " carried values";
  return verifySubgraph(getBody(), "body", 2 + carried, 1 + getNumResults());
}

LogicalResult ScanOp::verifyRegions() {
  int64_t inputs = getNumOperands(), scanInputs = getNumScanInputs();
  if (scanInputs < 1 || scanInputs > inputs)
    return emitNodeError(*this) << "num_scan_inputs is " << scanInputs
                                << ", but there are " << inputs << " inputs";
  int64_t states = inputs - scanInputs, scanOutputs = getNumResults() - states;
  if (scanOutputs < 0)
    return emitNodeError(*this) << "has " << getNumResults() << " outputs for "
                                << states << " states";
  for (auto [name, size] :
       {std::pair(getScanInputAxesAttrName(), scanInputs),
        std::pair(getScanInputDirectionsAttrName(), scanInputs),
        std::pair(getScanOutputAxesAttrName(), scanOutputs),
        std::pair(getScanOutputDirectionsAttrName(), scanOutputs)}) {
    auto list = (*this)->getAttrOfType<ArrayAttr>(name);
    if (list && static_cast<int64_t>(list.size()) != size)
      return emitNodeError(*this) << name.getValue() << " has " << list.size()
                                  << " entries, but needs " << size;
  }
  return verifySubgraph(getBody(), "body", inputs, getNumResults());
}
