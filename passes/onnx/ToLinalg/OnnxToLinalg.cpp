//===- OnnxToLinalg.cpp - The onnx-to-linalg pass -------------------------===//

#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Driver/Signature.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/Passes.h"
#include "passes/onnx/ToLinalg/DequantizedOperators.h"
#include "passes/onnx/ToLinalg/OldOpsets.h"
#include "passes/onnx/ToLinalg/Operators.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"
#include "passes/onnx/ToLinalg/Sequences.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

#define GEN_PASS_DEF_ONNXTOLINALGPASS
#include "passes/onnx/Passes.h.inc"

Tensor getIntegerList(Emitter &b, Node &node, StringRef name, unsigned index,
                      int64_t inputSince) {
  if (getOpset(node.getOp()) >= inputSince)
    return node.optionalInput(index);
  std::optional<SmallVector<int64_t>> list = node.getInts(name);
  if (!list)
    return {};
  return fromDims(b, Shape(list->begin(), list->end()), b.getI64Type());
}

/// Reads sizes as in "0:N,2:Max(1,width)", where a name may hold commas.
static void readDimParams(StringRef text, Port &port) {
  port.dimNames.resize(port.getShape().size());
  std::string *last = nullptr;
  for (StringRef piece : llvm::split(text, ',')) {
    StringRef name = piece;
    size_t axis = 0;
    if (name.consumeInteger(10, axis) || !name.consume_front(":")) {
      if (last)
        *last += "," + piece.str();
      continue;
    }
    last = axis < port.dimNames.size() ? &port.dimNames[axis] : nullptr;
    if (last)
      *last = name;
  }
}

static void namePort(Port &port, DictionaryAttr attributes) {
  if (!attributes)
    return;
  if (auto name = attributes.getAs<StringAttr>(valueNameAttrName))
    port.name = name.str();
  if (auto sizes = attributes.getAs<StringAttr>(dimParamsAttrName))
    readDimParams(sizes, port);
}

namespace {

class OnnxFrontEnd : public FrontEnd {
public:
  OnnxFrontEnd() {
    addActivationOperators(*this);
    addAttentionOperators(*this);
    addBlockQuantizedOperators(*this);
    addCastOperators(*this);
    addControlFlowOperators(*this);
    addConvolutionOperators(*this);
    addDetectionOperators(*this);
    addElementwiseOperators(*this);
    addFusedAttentionOperators(*this);
    addFusedOperators(*this);
    addFusedNormalizationOperators(*this);
    addGeneratorOperators(*this);
    addGridOperators(*this);
    addIndexingOperators(*this);
    addIntegerProductOperators(*this);
    addLayoutOperators(*this);
    addLossOperators(*this);
    addMLFeatureOperators(*this);
    addMLLinearOperators(*this);
    addMLTreeOperators(*this);
    addMatrixOperators(*this);
    addNormalizationOperators(*this);
    addPaddingOperators(*this);
    addPoolingOperators(*this);
    addQLinearOperators(*this);
    addRandomOperators(*this);
    addRecurrentOperators(*this);
    addReductionOperators(*this);
    addResizeOperators(*this);
    addRetiredOperators(*this);
    addSequenceOperators(*this);
    addShapeOperators(*this);
    addSignalOperators(*this);
    addTextOperators(*this);
    addDequantizedOperators(*this);
    addOldOpsets(*this);
    refuseMisplacedSequences(*this);
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == OnnxDialect::getDialectNamespace();
  }

  bool ignoresAttribute(StringRef name) const override {
    return name == nodeNameAttrName || name == domainAttrName ||
           name == functionAttrName || FrontEnd::ignoresAttribute(name);
  }

  /// Exporters often leave stale shapes behind.
  bool trustsDeclaredShapes() const override { return false; }

  void namePorts(Operation *op, Signature &signature) const override {
    auto function = cast<FunctionOpInterface>(op);
    for (auto [index, port] : llvm::enumerate(signature.inputs))
      namePort(port, function.getArgAttrDict(index));
    for (auto [index, port] : llvm::enumerate(signature.outputs))
      namePort(port, function.getResultAttrDict(index));
  }

  Value createConstant(OpBuilder &builder, Location location,
                       DenseElementsAttr elements, Type) const override {
    return ConstantOp::create(builder, location, elements);
  }

  std::string getOperatorName(Operation *op) const override {
    return ownsDialect(op->getName().getDialectNamespace())
               ? onnx::getOperatorName(op)
               : FrontEnd::getOperatorName(op);
  }

  std::string getArgumentName(Operation *function,
                              unsigned index) const override {
    if (auto name = cast<func::FuncOp>(function).getArgAttrOfType<StringAttr>(
            index, valueNameAttrName))
      return "input '" + name.str() + "'";
    return FrontEnd::getArgumentName(function, index);
  }

  InFlightDiagnostic emitError(Operation *op) const override {
    return emitNodeError(op);
  }
};

struct OnnxToLinalg : impl::OnnxToLinalgPassBase<OnnxToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerOutputDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lowerModule(getOperation(), OnnxFrontEnd())))
      signalPassFailure();
  }
};

} // namespace

std::unique_ptr<FrontEnd> createFrontEnd() {
  return std::make_unique<OnnxFrontEnd>();
}

std::vector<std::string> listOperators() {
  OnnxFrontEnd frontEnd;
  auto names = frontEnd.getOperatorNames();
  return {names.begin(), names.end()};
}

} // namespace mlird::onnx
