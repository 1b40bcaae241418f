//===- OnnxToLinalg.cpp - The onnx-to-linalg pass -------------------------===//

#include "passes/lowering/Builders/Shapes.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/onnx/Passes.h"
#include "passes/onnx/ToLinalg/Operators.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

#define GEN_PASS_DEF_ONNXTOLINALGPASS
#include "passes/onnx/Passes.h.inc"

Tensor getIntegerList(Emitter &b, Node &node, StringRef name, unsigned index,
                      int64_t inputSince) {
  if (getOpset(node.getOp()) >= inputSince)
    return node.has(index) ? node.input(index) : Tensor();
  std::optional<SmallVector<int64_t>> list = node.getInts(name);
  if (!list)
    return {};
  return fromDims(b, Shape(list->begin(), list->end()), b.getI64Type());
}

namespace {

class OnnxFrontEnd : public FrontEnd {
public:
  OnnxFrontEnd() {
    addActivationOperators(*this);
    addAttentionOperators(*this);
    addCastOperators(*this);
    addControlFlowOperators(*this);
    addConvolutionOperators(*this);
    addDetectionOperators(*this);
    addElementwiseOperators(*this);
    addGeneratorOperators(*this);
    addGridOperators(*this);
    addIndexingOperators(*this);
    addIntegerProductOperators(*this);
    addLayoutOperators(*this);
    addLossOperators(*this);
    addMatrixOperators(*this);
    addNormalizationOperators(*this);
    addPaddingOperators(*this);
    addPoolingOperators(*this);
    addRecurrentOperators(*this);
    addReductionOperators(*this);
    addResizeOperators(*this);
    addShapeOperators(*this);
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == OnnxDialect::getDialectNamespace();
  }

  bool ignoresAttribute(StringRef name) const override {
    return name == nodeNameAttrName || FrontEnd::ignoresAttribute(name);
  }

  /// Exporters often leave stale shapes behind.
  bool trustsDeclaredShapes() const override { return false; }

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

std::vector<std::string> listOperators() {
  OnnxFrontEnd frontEnd;
  auto names = frontEnd.getOperatorNames();
  return {names.begin(), names.end()};
}

} // namespace mlird::onnx
