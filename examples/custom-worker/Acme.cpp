//===- Acme.cpp - An op, a pass and a translation, without mlird ----------===//

#include "Acme.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-translate/Translation.h"

using namespace mlir;

namespace {
struct TwiceOp : Op<TwiceOp, OpTrait::OneOperand, OpTrait::OneResult,
                    OpTrait::SameOperandsAndResultType> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TwiceOp)
  using Op::Op;
  static StringRef getOperationName() { return "acme.twice"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct AcmeDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AcmeDialect)
  explicit AcmeDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<AcmeDialect>()) {
    addOperations<TwiceOp>();
  }
  static StringRef getDialectNamespace() { return "acme"; }
};

/// "acme.twice"(%x)  ->  arith.addi %x, %x
struct LowerPass : PassWrapper<LowerPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerPass)
  StringRef getArgument() const override { return "acme-lower"; }
  StringRef getDescription() const override {
    return "Lower acme ops to arith";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }
  void runOnOperation() override {
    getOperation()->walk([](TwiceOp op) {
      Value half = op.getOperand();
      IRRewriter(op).replaceOpWithNewOp<arith::AddIOp>(op, half, half);
    });
  }
};
} // namespace

void acme::registerDialectAndPasses(DialectRegistry &registry) {
  registry.insert<AcmeDialect>();
  PassRegistration<LowerPass>();
}

void acme::registerTranslations() {
  TranslateFromMLIRRegistration listOps(
      "acme-list-ops", "Print the name of each op",
      [](Operation *root, raw_ostream &output) {
        root->walk([&](Operation *op) { output << op->getName() << "\n"; });
        return success();
      },
      [](DialectRegistry &registry) {
        registry.insert<AcmeDialect, arith::ArithDialect, func::FuncDialect>();
      });
}
