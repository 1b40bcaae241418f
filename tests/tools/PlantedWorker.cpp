//===- PlantedWorker.cpp - A worker whose passes miscompile ---------------===//

// For the tests of `mlird check`. Each pass is a plausible optimization with
// one mistake, which shows only on some inputs.

#include "mlird/Worker.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using Predicate = arith::CmpIPredicate;

/// Forgets the trips that are left over.
static void unroll(RewriterBase &rewriter, scf::ForOp loop) {
  FailureOr<UnrolledLoopInfo> loops = loopUnrollByFactor(loop, 4);
  if (succeeded(loops) && loops->epilogueLoopOp)
    rewriter.replaceOp(*loops->epilogueLoopOp,
                       loops->epilogueLoopOp->getInitArgs());
}

/// Rounds a negative quotient down, and not toward zero.
static void divideByShift(RewriterBase &rewriter, arith::DivSIOp op) {
  APInt divisor;
  if (!matchPattern(op.getRhs(), m_ConstantInt(&divisor)) ||
      !divisor.isPowerOf2() || !op.getType().isInteger())
    return;
  Value amount = arith::ConstantIntOp::create(rewriter, op.getLoc(),
                                              op.getType(), divisor.logBase2());
  rewriter.replaceOpWithNewOp<arith::ShRSIOp>(op, op.getLhs(), amount);
}

/// Takes an unsigned comparison for a signed one.
static void findMinimum(RewriterBase &rewriter, arith::SelectOp op) {
  auto test = op.getCondition().getDefiningOp<arith::CmpIOp>();
  if (test && test.getLhs() == op.getTrueValue() &&
      test.getRhs() == op.getFalseValue() &&
      llvm::is_contained({Predicate::slt, Predicate::ult}, test.getPredicate()))
    rewriter.replaceOpWithNewOp<arith::MinSIOp>(op, test.getLhs(),
                                                test.getRhs());
}

/// Makes x < y of x <= y - 1, and then subtracts the 1 all the same.
static void makeStrict(RewriterBase &, arith::CmpIOp op) {
  if (op.getPredicate() == Predicate::sle &&
      op.getRhs().getDefiningOp<arith::SubIOp>())
    op.setPredicate(Predicate::slt);
}

/// Takes a difference for commutative.
static void moveConstantsRight(RewriterBase &, Operation *op) {
  if (isa<arith::AddFOp, arith::MulFOp, arith::SubFOp>(op) &&
      matchPattern(op->getOperand(0), m_Constant()))
    op->setOperands({op->getOperand(1), op->getOperand(0)});
}

/// Forgets that the next call reads the variable.
static void dropLastStore(RewriterBase &rewriter,
                          ml_program::GlobalStoreOp store) {
  if (isa<func::ReturnOp>(store->getNextNode()))
    rewriter.eraseOp(store);
}

/// Does not look for a store in the loop.
static void hoistLoad(RewriterBase &rewriter, ml_program::GlobalLoadOp load) {
  if (auto loop = dyn_cast<scf::ForOp>(load->getParentOp()))
    rewriter.moveOpBefore(load, loop);
}

/// Gives the right results, but the caller still needs the argument.
static void reuseArgument(RewriterBase &rewriter, memref::AllocOp alloc) {
  auto function = alloc->getParentOfType<func::FuncOp>();
  if (function.getNumArguments() > 0 &&
      function.getArgument(0).getType() == alloc.getType())
    rewriter.replaceOp(alloc, function.getArgument(0));
}

/// Does not compare the indices of the two stores.
static void dropOverwrittenStore(RewriterBase &rewriter,
                                 memref::StoreOp store) {
  auto next = dyn_cast<memref::StoreOp>(store->getNextNode());
  if (next && next.getMemref() == store.getMemref())
    rewriter.eraseOp(store);
}

/// Is exact for small whole numbers only.
static void narrowFactor(RewriterBase &rewriter, arith::MulFOp op) {
  if (!op.getType().isF32())
    return;
  Value half = arith::TruncFOp::create(rewriter, op.getLoc(),
                                       rewriter.getF16Type(), op.getLhs());
  op.getLhsMutable().set(
      arith::ExtFOp::create(rewriter, op.getLoc(), op.getType(), half));
}

/// Does not see that the counter may step over its bound.
static void exitOnEqual(RewriterBase &, scf::ConditionOp exit) {
  auto test = exit.getCondition().getDefiningOp<arith::CmpIOp>();
  if (test && test.getPredicate() == Predicate::slt)
    test.setPredicate(Predicate::ne);
}

/// Takes fresh memory for zeros, which it often is.
static void dropZeroFill(RewriterBase &rewriter, linalg::FillOp fill) {
  if (matchPattern(fill.value(), m_PosZeroFloat()) &&
      fill.output().getDefiningOp<tensor::EmptyOp>())
    rewriter.replaceOp(fill, fill.output());
}

namespace {

template <typename Op, void (*Rewrite)(RewriterBase &, Op)>
struct PlantedPass
    : PassWrapper<PlantedPass<Op, Rewrite>, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlantedPass)

  explicit PlantedPass(StringRef name) : name(name) {}

  StringRef getArgument() const override { return name; }
  StringRef getName() const override { return name; }
  StringRef getDescription() const override { return "Has a planted fault"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    SmallVector<Op> ops;
    this->getOperation().walk([&](Op op) { ops.push_back(op); });
    IRRewriter rewriter(&this->getContext());
    for (Op op : ops) {
      rewriter.setInsertionPoint(op);
      Rewrite(rewriter, op);
    }
  }

  StringRef name;
};

} // namespace

template <auto Rewrite>
static void plant(StringRef name) {
  using Op = llvm::function_traits<decltype(Rewrite)>::template arg_t<1>;
  registerPass(
      [name] { return std::make_unique<PlantedPass<Op, Rewrite>>(name); });
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  std::vector<mlird::Importer> importers;
  mlird::registerUpstream(registry);
  mlird::registerOwn(registry, importers);
  plant<unroll>("planted-unroll");
  plant<divideByShift>("planted-divide-by-shift");
  plant<findMinimum>("planted-find-minimum");
  plant<makeStrict>("planted-make-strict");
  plant<moveConstantsRight>("planted-move-constants-right");
  plant<dropLastStore>("planted-drop-last-store");
  plant<hoistLoad>("planted-hoist-load");
  plant<reuseArgument>("planted-reuse-argument");
  plant<dropOverwrittenStore>("planted-drop-overwritten-store");
  plant<narrowFactor>("planted-narrow-factor");
  plant<exitOnEqual>("planted-exit-on-equal");
  plant<dropZeroFill>("planted-drop-zero-fill");
  return mlird::workerMain(argc, argv, registry, importers,
                           mlird::getOwnExporters());
}
