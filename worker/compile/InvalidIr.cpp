//===- InvalidIr.cpp - When a pass leaves invalid IR ----------------------===//

// The context's printOpOnDiagnostic would print an op for every diagnostic of
// every pass, at a cost that grows with its function, and threads share it.

#include "worker/compile/InvalidIr.h"

#include "support/DiagnosticCode.h"
#include "support/Mutex.h"
#include "worker/compile/Pipeline.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

#include <map>

using namespace mlir;
using namespace mlird;

static constexpr size_t maxOpBytes = 4 << 10;
static constexpr int64_t maxElements = 16;

namespace {
/// While it lives, takes the errors of this thread.
class ErrorTrap {
public:
  explicit ErrorTrap(MLIRContext *context)
      : handler(context, [this, thread = std::this_thread::get_id()](
                             Diagnostic &diagnostic) {
          if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
              std::this_thread::get_id() != thread)
            return failure();
          errors.push_back(std::move(diagnostic));
          return success();
        }) {}

  std::vector<Diagnostic> take() { return std::move(errors); }

private:
  std::vector<Diagnostic> errors;
  ScopedDiagnosticHandler handler;
};
} // namespace

static std::vector<Diagnostic> findErrors(Operation *root) {
  ErrorTrap trap(root->getContext());
  (void)verify(root);
  return trap.take();
}

/// Finds an op with an operand, a successor or a type that `root` does not
/// have. It only compares addresses, since the memory may have been freed.
static Operation *findLooseEnd(Operation *root) {
  DenseSet<Value> values;
  DenseSet<Block *> blocks;
  root->walk([&](Block *block) {
    blocks.insert(block);
    values.insert(block->args_begin(), block->args_end());
    for (Operation &op : *block)
      values.insert(op.result_begin(), op.result_end());
  });
  auto isTyped = [](Value value) { return bool(value.getType()); };
  auto isWhole = [&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (!llvm::all_of(block.getArguments(), isTyped))
          return false;
    // The operands of `root` lie outside it, where its passes change nothing.
    return op == root ||
           (llvm::all_of(op->getResults(), isTyped) &&
            llvm::all_of(op->getOperands(),
                         [&](Value used) { return values.contains(used); }) &&
            llvm::all_of(op->getSuccessors(),
                         [&](Block *next) { return blocks.contains(next); }));
  };
  Operation *found = nullptr;
  root->walk([&](Operation *op) {
    if (!found && !isWhole(op))
      found = op;
  });
  return found;
}

/// Gives the op of each error, or null. An error only has a location, which
/// many ops may share, so `root` is verified again with one for each op.
static SmallVector<Operation *> findBrokenOps(Operation *root,
                                              ArrayRef<Diagnostic> errors) {
  SmallVector<std::pair<Operation *, Location>> originals;
  DenseMap<Location, Operation *> owners = {{root->getLoc(), root}};
  root->walk([&](Operation *op) {
    if (op == root)
      return; // Other threads can see it.
    originals.emplace_back(op, op->getLoc());
    op->setLoc(OpaqueLoc::get<Operation *>(op, op->getLoc()));
    owners[op->getLoc()] = op;
  });
  std::vector<Diagnostic> again = findErrors(root);
  for (auto [op, location] : originals)
    op->setLoc(location);

  SmallVector<Operation *> ops(errors.size());
  for (auto [op, first, second] : llvm::zip(ops, errors, again))
    if (first.str() == second.str())
      op = owners.lookup(second.getLocation());
  return ops;
}

/// An op's own printer may rely on what the verifier has just refused.
static std::string printGenerically(Operation *op) {
  OpPrintingFlags flags;
  flags.printGenericOpForm().useLocalScope().elideLargeElementsAttrs(
      maxElements);
  std::string text;
  for (bool withoutRegions : {false, true}) {
    text.clear();
    llvm::raw_string_ostream stream(text);
    op->print(stream, flags.skipRegions(withoutRegions));
    if (text.size() <= maxOpBytes)
      return text;
  }
  return text.substr(0, maxOpBytes) + "...";
}

/// Raises the verifier's `errors` about `root`, with `culprit` to blame.
static void blame(const Twine &culprit, Operation *root,
                  ArrayRef<Diagnostic> errors, const std::string &hint = "") {
  if (errors.empty())
    return;
  Location nowhere = UnknownLoc::get(root->getContext());
  Operation *loose = findLooseEnd(root);
  SmallVector<Operation *> ops = loose ? SmallVector<Operation *>(errors.size())
                                       : findBrokenOps(root, errors);
  for (auto [cause, op] : llvm::zip(errors, ops)) {
    InFlightDiagnostic error = emitError(cause.getLocation())
                               << ErrorCode::InvalidIr << culprit
                               << " left invalid IR: " << cause.str();
    for (const Diagnostic &note : cause.getNotes())
      error.attachNote(note.getLocation()) << note.str();
    if (op)
      error.attachNote(nowhere) << "the broken op, in generic form:\n"
                                << printGenerically(op);
    if (loose)
      error.attachNote(loose->getLoc())
          << "the IR cannot be printed, because this '" << loose->getName()
          << "' lacks a type, or uses a value or a block that is not in the '"
          << root->getName() << "'";
    if (!hint.empty())
      error.attachNote(nowhere) << hint;
  }
}

namespace {
/// Opens up whether a pass has signalled a failure.
struct PassStateAccess : Pass {
  static bool hasFailed(Pass &pass) {
    return (pass.*&PassStateAccess::getPassState)().irAndPassFailed.getInt();
  }
};

/// Traps the errors between the end of a pass's own code, which only an action
/// handler is told of, and the end of the verifier's run after it.
class VerifierWatch : public PassInstrumentation {
public:
  explicit VerifierWatch(MLIRContext *context) : context(context) {
    context->registerActionHandler(
        [this](function_ref<void()> run, const tracing::Action &action) {
          run();
          if (const auto *execution = dyn_cast<PassExecutionAction>(&action))
            setTrap(execution->getPass());
        });
  }
  ~VerifierWatch() override { context->registerActionHandler(nullptr); }

  void runBeforePass(Pass *pass, Operation *) override {
    MutexLock lock(mutex);
    running[pass].pass = pass;
  }
  void runAfterPass(Pass *pass, Operation *) override {
    for (Diagnostic &error : releaseTrap(pass))
      context->getDiagEngine().emit(std::move(error));
  }
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    std::vector<Diagnostic> errors = releaseTrap(pass);
    if (!pass->getArgument().empty())
      return blame("the pass '" + pass->getArgument() + "'", op, errors);
    // What lies between nested ops, such as a call, is verified at the end.
    std::string nested;
    llvm::raw_string_ostream stream(nested);
    pass->printAsTextualPipeline(stream);
    blame("a nested pass", op, errors, "it is among: " + namePasses(nested));
  }

private:
  struct Run {
    Pass *pass = nullptr;
    std::optional<ErrorTrap> trap;
  };

  void setTrap(const Pass &pass) {
    MutexLock lock(mutex);
    // A pass may have a manager of its own, which reports to no one here.
    auto entry = running.find(&pass);
    if (entry != running.end() &&
        !PassStateAccess::hasFailed(*entry->second.pass))
      entry->second.trap.emplace(context);
  }
  std::vector<Diagnostic> releaseTrap(Pass *pass) {
    MutexLock lock(mutex);
    auto entry = running.extract(pass);
    std::optional<ErrorTrap> &trap = entry.mapped().trap;
    return trap ? trap->take() : std::vector<Diagnostic>();
  }

  MLIRContext *context;
  Mutex mutex;
  /// Each thread has its own copy of a nested pass.
  std::map<const Pass *, Run> running ABSL_GUARDED_BY(mutex);
};
} // namespace

void mlird::explainInvalidIr(PassManager &manager) {
  manager.addInstrumentation(
      std::make_unique<VerifierWatch>(manager.getContext()));
}

LogicalResult mlird::verifyAfterPipeline(Operation *root) {
  std::vector<Diagnostic> errors = findErrors(root);
  blame("the pipeline", root, errors);
  return success(errors.empty());
}

bool mlird::canPrintGenerically(Operation *root) { return !findLooseEnd(root); }

bool mlird::isValid(Operation *root) {
  return !findLooseEnd(root) && findErrors(root).empty();
}
