//===- TFLToLinalg.cpp - The tfl-to-linalg pass ---------------------------===//

#include "passes/tflite/IR/Constants.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/Passes.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

#define GEN_PASS_DEF_TFLTOLINALGPASS
#include "passes/tflite/ToLinalg/Passes.h.inc"

/// Keeps a row for plain numbers from taking storage integers for values.
static Lowering refusingQuantized(const Lowering &lower) {
  return [=](Emitter &b, Node &node) -> Tensors {
    auto isQuantized = [](Type type) { return isa<quant::QuantizedType>(getElementTypeOrSelf(type)); };
    if (llvm::any_of(node.getOp()->getOperandTypes(), isQuantized) || llvm::any_of(node.getOp()->getResultTypes(), isQuantized))
      return {b.fail("quantized tensors are not supported")};
    return lower(b, node);
  };
}

namespace {

class TFLFrontEnd : public FrontEnd {
public:
  TFLFrontEnd() {
    OperatorTable table;
    addControlFlowOperators(table);
    addElementwiseOperators(table);
    addIndexingOperators(table);
    addLayoutOperators(table);
    addProductOperators(table);
    addReductionOperators(table);
    addWindowOperators(table);
    for (const auto &[name, lower] : table.rows)
      addOperators({{name, refusingQuantized(lower)}});
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == "tfl" || dialect == "tf" || dialect.starts_with("tf_");
  }

  /// A function's signature keys, or else its own name.
  SmallVector<StringRef> getEntryNames(Operation *function) const override {
    SmallVector<StringRef> keys;
    if (auto names = function->getAttrOfType<ArrayAttr>("tf_saved_model.exported_names"))
      for (Attribute name : names)
        if (auto key = dyn_cast<StringAttr>(name))
          keys.push_back(key);
    return keys.empty() ? FrontEnd::getEntryNames(function) : keys;
  }
};

struct TFLToLinalg : impl::TFLToLinalgPassBase<TFLToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerOutputDialects(registry);
  }

  void runOnOperation() override {
    WalkResult elided = getOperation().walk([](Operation *op) { return WalkResult(checkNotElided(op)); });
    if (elided.wasInterrupted() || failed(lowerModule(getOperation(), TFLFrontEnd())))
      signalPassFailure();
  }
};

} // namespace

} // namespace mlird::tflite
