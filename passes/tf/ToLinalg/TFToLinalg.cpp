//===- TFToLinalg.cpp - The tf-to-linalg pass -----------------------------===//

#include "passes/tf/IR/SavedModel.h"
#include "passes/tf/ToLinalg/Attributes.h"
#include "passes/tf/ToLinalg/Operators.h"
#include "passes/tf/Transforms/Passes.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

#define GEN_PASS_DEF_TFTOLINALGPASS
#include "passes/tf/Transforms/Passes.h.inc"

namespace {

class TFFrontEnd : public FrontEnd {
public:
  TFFrontEnd() {
    // One line for each family.
    addIndexingOperators(*this);
    addMatrixOperators(*this);
    addNormalizationOperators(*this);
    addResizeOperators(*this);
    addShapeOperators(*this);
    addSliceOperators(*this);
    addWindowOperators(*this);
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == "tf" || dialect.starts_with("tf_");
  }

  bool ignoresAttribute(StringRef name) const override {
    return isRedundantAttribute(name);
  }

  SmallVector<StringRef> getEntryNames(Operation *function) const override {
    if (!function->hasAttr(exportedNamesAttrName))
      return FrontEnd::getEntryNames(function);
    return llvm::map_to_vector(getExportedNames(function),
                               std::mem_fn(&StringAttr::getValue));
  }
};

struct TFToLinalg : impl::TFToLinalgPassBase<TFToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerOutputDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lowerModule(getOperation(), TFFrontEnd())))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlird::tf
