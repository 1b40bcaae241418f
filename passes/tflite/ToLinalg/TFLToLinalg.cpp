//===- TFLToLinalg.cpp - The tfl-to-linalg pass ---------------------------===//

#include "passes/lowering/TFCommon/PortNames.h"
#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/IR/FileNotes.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/Passes.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/Variables.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

#define GEN_PASS_DEF_TFLTOLINALGPASS
#include "passes/tflite/Passes.h.inc"

namespace {

class TFLFrontEnd : public FrontEnd {
public:
  TFLFrontEnd() {
    addControlFlowOperators(*this);
    addDetectionOperators(*this);
    addElementwiseOperators(*this);
    addIndexingOperators(*this);
    addLayoutOperators(*this);
    addProductOperators(*this);
    addRandomOperators(*this);
    addRecurrentOperators(*this);
    addReductionOperators(*this);
    addSignalOperators(*this);
    addSparseOperators(*this);
    addSvdfOperators(*this);
    addVariableOperators(*this);
    addWindowOperators(*this);
    addQuantizedOperators(*this);
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == "tfl" || dialect == "tf" || dialect.starts_with("tf_");
  }

  /// A function's signature keys, or else its own name.
  SmallVector<StringRef> getEntryNames(Operation *function) const override {
    SmallVector<StringRef> keys;
    if (auto names =
            function->getAttrOfType<ArrayAttr>("tf_saved_model.exported_names"))
      for (Attribute name : names)
        if (auto key = dyn_cast<StringAttr>(name))
          keys.push_back(key);
    return keys.empty() ? FrontEnd::getEntryNames(function) : keys;
  }

  void namePorts(Operation *function, Signature &signature) const override {
    tfcommon::namePorts(cast<FunctionOpInterface>(function), signature);
  }

  std::string getOperatorName(Operation *op) const override {
    std::string name = FrontEnd::getOperatorName(op);
    if (auto custom = getOption<StringAttr>(op, "custom_code"))
      name += "(" + custom.str() + ")";
    return name;
  }

  Value createConstant(OpBuilder &builder, Location location,
                       DenseElementsAttr elements, Type type) const override {
    return tflite::createConstant(builder, location, elements, type);
  }
};

struct TFLToLinalg : impl::TFLToLinalgPassBase<TFLToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerOutputDialects(registry);
  }

  void runOnOperation() override {
    WalkResult elided = getOperation().walk(
        [](Operation *op) { return WalkResult(checkNotElided(op)); });
    // The copy shares the weights, which are attributes.
    OwningOpRef<ModuleOp> copy = getOperation().clone();
    if (elided.wasInterrupted() || failed(declareVariables(*copy)) ||
        failed(lowerModule(*copy, TFLFrontEnd())))
      return signalPassFailure();
    for (StringRef name :
         {associatedFilesName, metadataBuffersName, notKeptName})
      (*copy)->removeDiscardableAttr(name);
    getOperation().getBodyRegion().takeBody(copy->getBodyRegion());
    getOperation()->setDiscardableAttrs(
        (*copy)->getDiscardableAttrDictionary());
  }
};

} // namespace

std::unique_ptr<FrontEnd> createFrontEnd() {
  return std::make_unique<TFLFrontEnd>();
}

std::vector<std::string> listOperators() {
  TFLFrontEnd frontEnd;
  auto names = frontEnd.getOperatorNames();
  return {names.begin(), names.end()};
}

void declarePureOperators(MLIRContext *, TFLDialect *dialect) {
  TFLFrontEnd().declarePureOperators(*dialect);
}

} // namespace mlird::tflite
