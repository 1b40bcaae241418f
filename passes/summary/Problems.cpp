//===- Problems.cpp - What keeps a module from compiling ------------------===//

// The front ends' driver goes on after an op fails. Any other pass stops, so it
// runs again without the op that it blamed.

#include "passes/summary/Problems.h"

#include "passes/Formats.h"
#include "passes/LowerToLLVM.h"
#include "passes/Passes.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/Transforms/VariableOps.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird {

/// Each lowers the whole module.
constexpr int maxRuns = 32;

OwningOpRef<ModuleOp> tryToLower(ModuleOp module) {
  ScopedDiagnosticHandler quiet(module.getContext(), [](Diagnostic &) {});
  OwningOpRef<ModuleOp> copy = module.clone();
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.addPass(createLowerToLinalgPass());
  if (failed(passes.run(*copy)))
    return nullptr;
  return copy;
}

static bool areAlike(Operation *a, Operation *b) {
  return a->getName() == b->getName() && a->getNumRegions() == 0 &&
         a->getOperandTypes() == b->getOperandTypes() &&
         a->getResultTypes() == b->getResultTypes() &&
         a->getAttrDictionary() == b->getAttrDictionary();
}

/// Puts poison in the place of the ops that were blamed. With `blamesAlike`,
/// those that differ only in their operands' values get the same blame.
static void removeBlamed(ModuleOp copy, ArrayRef<Problem> blamed,
                         bool blamesAlike, Survey &survey) {
  copy.getContext()->loadDialect<ub::UBDialect>();
  copy.getBody()->walk([&](Operation *op) {
    Operation *original = Survey::findOriginal(op->getLoc());
    const Problem *problem = llvm::find_if(blamed, [&](const Problem &problem) {
      return problem.op == original ||
             (blamesAlike && problem.op && areAlike(problem.op, original));
    });
    if (problem == blamed.end() || isa<ModuleOp>(op->getParentOp()) ||
        op == &op->getBlock()->back())
      return;
    survey.note(op->getLoc(), problem->reason, problem->code);
    OpBuilder builder(op);
    for (Value result : op->getResults())
      result.replaceAllUsesWith(
          ub::PoisonOp::create(builder, op->getLoc(), result.getType()));
    op->erase();
  });
}

/// TensorFlow's variables are lowered first. If that fails, as it does for a
/// hash table, the driver never gets to see the other operators.
static void noteUnknownTFOperators(ModuleOp copy, const FrontEnd &frontEnd,
                                   Survey &survey) {
  copy.walk([&](Operation *op) {
    if (isa_and_present<tf::TFDialect>(op->getDialect()) &&
        !op->isRegistered() && !frontEnd.findOperator(op) &&
        !tf::VariableOp::lookup(op) &&
        op->getName().getStringRef() != "tf.VarHandleOp")
      survey.noteUnsupported(op->getLoc());
  });
}

std::vector<Problem> findProblems(ModuleOp module) {
  MLIRContext *context = module.getContext();
  const Format *format = findFormat(module);
  ErrorCode code =
      format ? ErrorCode::CannotLower : ErrorCode::CannotMakeNative;
  Survey survey(module);
  std::vector<Problem> blamed;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    diagnostic << code;
    size_t count = survey.getProblems().size();
    survey.note(diagnostic.getLocation(), diagnostic.str(),
                getErrorCode(diagnostic));
    llvm::append_range(blamed, survey.getProblems().drop_front(count));
  });
  for (int run = 0; run < maxRuns; ++run) {
    size_t count = blamed.size();
    OwningOpRef<ModuleOp> copy = survey.makeCopy();
    removeBlamed(*copy, blamed, /*blamesAlike=*/!format, survey);
    auto passes = PassManager::on<ModuleOp>(context);
    if (format)
      format->addPasses(passes);
    else
      addStepsToLLVM(*copy, passes);
    if (succeeded(passes.run(*copy)) || blamed.size() == count)
      break;
  }
  if (format)
    noteUnknownTFOperators(*survey.makeCopy(), *createFrontEnd(format), survey);
  return survey.getProblems();
}

} // namespace mlird
