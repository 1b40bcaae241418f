//===- TFToLinalg.cpp - The tf-to-linalg pass -----------------------------===//

#include "passes/lowering/TFCommon/PortNames.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/IR/SavedModel.h"
#include "passes/tf/Passes.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"
#include "passes/tf/ToLinalg/Prepare.h"
#include "passes/tf/ToLinalg/UnsetVariables.h"
#include "passes/tf/ToLinalg/XlaFunctions.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

#define GEN_PASS_DEF_TFTOLINALGPASS
#include "passes/tf/Passes.h.inc"

/// An initializer has an exported name too.
static bool isInitializer(Operation *function) {
  auto symbol = FlatSymbolRefAttr::get(SymbolTable::getSymbolName(function));
  return llvm::any_of(function->getBlock()->getOps<SessionInitializerOp>(),
                      [&](SessionInitializerOp session) {
                        return llvm::is_contained(session.getInitializers(),
                                                  symbol);
                      });
}

namespace {

class TFFrontEnd : public FrontEnd {
public:
  TFFrontEnd() {
    addActivationOperators(*this);
    addAlgebraOperators(*this);
    addAudioOperators(*this);
    addCheckOperators(*this);
    addControlFlowOperators(*this);
    addCountingOperators(*this);
    addDiagonalOperators(*this);
    addElementwiseOperators(*this);
    addImageOperators(*this);
    addIndexingOperators(*this);
    addLayoutOperators(*this);
    addListOperators(*this);
    addMatrixOperators(*this);
    addNormalizationOperators(*this);
    addQuantizationOperators(*this);
    addRandomOperators(*this);
    addReductionOperators(*this);
    addResizeOperators(*this);
    addShapeOperators(*this);
    addSliceOperators(*this);
    addSparseOperators(*this);
    addSpecialOperators(*this);
    addSuppressionOperators(*this);
    addVariantOperators(*this);
    addWindowOperators(*this);
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == "tf" || dialect.starts_with("tf_");
  }

  bool ignoresAttribute(StringRef name) const override {
    return isRedundantAttribute(name);
  }

  SmallVector<StringRef> getEntryNames(Operation *function) const override {
    SmallVector<StringRef> names = tf::getEntryNames(function);
    if (!names.empty() && isInitializer(function))
      names.clear();
    return names;
  }

  void namePorts(Operation *function, Signature &signature) const override {
    tfcommon::namePorts(cast<FunctionOpInterface>(function), signature);
  }

  bool isBoundArgument(Operation *function, unsigned index) const override {
    return cast<FunctionOpInterface>(function).getArgAttr(
               index, boundInputAttrName) != nullptr;
  }

  Value createConstant(OpBuilder &builder, Location location,
                       DenseElementsAttr elements, Type type) const override {
    OperationState state(location, "tf.Const", {}, type);
    state.propertiesAttr =
        builder.getDictionaryAttr(builder.getNamedAttr("value", elements));
    return builder.create(state)->getResult(0);
  }
};

struct TFToLinalg : impl::TFToLinalgPassBase<TFToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerOutputDialects(registry);
    registry.insert<ml_program::MLProgramDialect>();
  }

  void runOnOperation() override {
    // The copy shares the weights, which are attributes.
    OwningOpRef<ModuleOp> copy = getOperation().clone();
    if (failed(checkXlaFunctions(*copy)) || failed(prepareModule(*copy)) ||
        failed(lowerModule(*copy, TFFrontEnd())) ||
        failed(guardUnsetVariables(*copy)))
      return signalPassFailure();
    getOperation().getBodyRegion().takeBody(copy->getBodyRegion());
    getOperation()->setDiscardableAttrs(
        (*copy)->getDiscardableAttrDictionary());
  }
};

} // namespace

std::unique_ptr<FrontEnd> createFrontEnd() {
  return std::make_unique<TFFrontEnd>();
}

std::vector<std::string> listOperators() {
  TFFrontEnd frontEnd;
  auto names = frontEnd.getOperatorNames();
  return {names.begin(), names.end()};
}

void declarePureOperators(MLIRContext *, TFDialect *dialect) {
  TFFrontEnd().declarePureOperators(*dialect);
}

} // namespace mlird::tf
