//===- CheckHandles.cpp - Explains what cannot be lowered -----------------===//

#include "passes/tf/Transforms/CheckHandles.h"

#include "passes/tf/Analysis/ControlFlow.h"
#include "passes/tf/IR/Types.h"
#include "passes/tf/Transforms/VariableOps.h"
#include "support/DiagnosticCode.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;

namespace mlird::tf {

/// The name by which users know `op`, in quotes.
static std::string quoteName(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    SmallVector<StringAttr> names = getExportedNames(op);
    name = names.empty() ? function.getName() : names.front().getValue();
  }
  return ("'" + name + "'").str();
}

static std::string describe(Value handle) {
  if (Operation *op = handle.getDefiningOp())
    return "the result of " + quoteName(op);
  auto argument = cast<BlockArgument>(handle);
  return llvm::formatv("argument #{0} of {1}", argument.getArgNumber(),
                       quoteName(argument.getOwner()->getParentOp()));
}

/// The branch, loop or call that gives `handle` its value.
static Operation *getMergingOp(Value handle) {
  if (Operation *op = handle.getDefiningOp())
    return op;
  Block *block = handle.getParentBlock();
  return block->isEntryBlock() ? block->getParentOp()
                               : (*block->pred_begin())->getTerminator();
}

namespace {

class HandleChecker {
public:
  HandleChecker(const ResourceTable &resources, Ambiguous ambiguous)
      : resources(resources), ambiguous(ambiguous) {}

  bool foundErrors() const { return !reported.empty(); }

  void checkOutsideFunctions(Operation *op) {
    forEachHandle(op, [&](Value handle) {
      report(handle.getLoc(), "unsupported resource: " + describe(handle) +
                                  " is outside the module's own functions");
    });
  }

  void check(const Instance &instance) {
    func::FuncOp function = instance.function;
    forEachHandle(function,
                  [&](Value handle) { checkSource(instance, handle); });
    function.walk([&](Operation *op) {
      if (const VariableOp *row = VariableOp::lookup(op))
        return checkVariableOp(instance, op, *row);
      for (OpOperand &use : op->getOpOperands())
        if (isHandle(use.get()) && !instance.analysis.isFollowed(use))
          checkOtherUse(instance, use);
    });
  }

private:
  using Point = std::pair<const Instance *, Value>;

  /// Starts an error, unless another instance of the function had the same.
  std::optional<InFlightDiagnostic>
  report(Location loc, const std::string &message,
         ErrorCode code = ErrorCode::UnsupportedResource) {
    if (!reported.emplace(loc.getAsOpaquePointer(), message).second)
      return std::nullopt;
    return emitError(loc, message) << code;
  }

  /// An untracked handle is reported where it arises, and not at each use.
  void checkSource(const Instance &instance, Value handle) {
    std::optional<unsigned> id = resources.lookupSource(handle);
    if (id && !resources[*id].isVariable() &&
        instance.resolve(handle).test(*id))
      report(handle.getLoc(), "unsupported resource: " + describe(handle) +
                                  " " + resources[*id].problem.str());
  }

  /// The variables that `handle` may be, sorted by name. Reports a handle that
  /// can be nothing at all, such as the result of an endless recursion.
  SmallVector<const Resource *> getVariables(const Instance &instance,
                                             OpOperand &use) {
    ResourceSet ids = instance.resolve(use.get());
    if (ids.empty())
      report(use.getOwner()->getLoc(),
             "unsupported resource: no variable reaches " +
                 quoteName(use.getOwner()));
    SmallVector<const Resource *> variables;
    for (unsigned id : ids)
      if (resources[id].isVariable())
        variables.push_back(&resources[id]);
    llvm::sort(variables, [](const Resource *lhs, const Resource *rhs) {
      return std::pair(lhs->name.getValue(), lhs) <
             std::pair(rhs->name.getValue(), rhs);
    });
    return variables;
  }

  void checkOtherUse(const Instance &instance, OpOperand &use) {
    Operation *op = use.getOwner();
    bool isReturn = isa<func::ReturnOp>(op);
    if (isReturn && !instance.isEntry)
      return;
    std::string problem =
        isReturn ? "unsupported resource: " + quoteName(op->getParentOp()) +
                       " returns the handle of"
                 : "unsupported resource op " + quoteName(op) +
                       ": unknown op operating on resource for";
    for (const Resource *variable : getVariables(instance, use))
      report(op->getLoc(),
             problem + " global tensor '" + variable->name.str() + "'");
  }

  void checkVariableOp(const Instance &instance, Operation *op,
                       const VariableOp &row) {
    auto reportIf = [&](const std::optional<std::string> &problem) {
      if (problem)
        report(op->getLoc(), quoteName(op) + " " + *problem,
               ErrorCode::InvalidVariableUse);
      return problem.has_value();
    };
    if (reportIf(row.checkForm(op)))
      return;

    for (OpOperand &use : op->getOpOperands().take_front(row.numHandles)) {
      SmallVector<const Resource *> variables = getVariables(instance, use);
      if (variables.size() > 1 && ambiguous == Ambiguous::Error) {
        reportAmbiguity(instance, use, variables);
        continue;
      }
      for (const Resource *variable : variables)
        if (!reportIf(row.checkUse(op, *variable)) &&
            !haveSameElements(variable->type, variables.front()->type))
          reportIf("chooses between variables of different element types");
    }
  }

  void reportAmbiguity(const Instance &instance, OpOperand &use,
                       ArrayRef<const Resource *> variables) {
    auto names = llvm::map_range(variables, [](const Resource *variable) {
      return "'" + variable->name.str() + "'";
    });
    Location loc = use.getOwner()->getLoc();
    std::optional<InFlightDiagnostic> error =
        report(loc,
               "cannot prove resource op uses a single global tensor: "
               "potential global tensors: " +
                   llvm::join(llvm::to_vector(names), ", "),
               ErrorCode::CannotProveGlobal);
    if (!error)
      return;
    for (const Resource *variable : variables)
      error->attachNote(variable->loc)
          << "'" << variable->name.getValue() << "' is defined here";
    Operation *meeting = findMeeting({&instance, use.get()});
    error->attachNote(meeting->getLoc())
        << "their handles meet at this " << quoteName(meeting);
    error->attachNote(loc) << "to choose between them at run time, use "
                              "tf-lower-globals{ambiguous=dispatch}";
  }

  /// Goes back from an ambiguous handle, into callers if need be, to the
  /// nearest op that is given fewer resources than it gives.
  Operation *findMeeting(Point start) {
    ResourceSet all = start.first->resolve(start.second);
    SetVector<Point> points;
    points.insert(start);
    for (size_t i = 0; i < points.size(); ++i) {
      auto [instance, handle] = points[i];
      if (Operation *known = meetings.lookup(points[i]))
        return meetings[start] = known;
      if (auto argument = dyn_cast<BlockArgument>(handle);
          argument && instance->caller &&
          argument.getOwner() == &instance->function->getRegion(0).front()) {
        unsigned position = argument.getArgNumber();
        points.insert({instance->caller, instance->callerArguments[position]});
        continue;
      }
      ArrayRef<Value> sources = instance->analysis.getPredecessors(handle);
      if (sources.empty() || llvm::any_of(sources, [&](Value source) {
            return instance->resolve(source) != all;
          }))
        return meetings[start] = getMergingOp(handle);
      for (Value source : sources)
        points.insert({instance, source});
    }
    return getMergingOp(points.back().second);
  }

  const ResourceTable &resources;
  Ambiguous ambiguous;
  std::set<std::pair<const void *, std::string>> reported;
  DenseMap<Point, Operation *> meetings;
};

} // namespace

LogicalResult checkHandles(ModuleOp module, const ResourceTable &resources,
                           const std::deque<Instance> &instances,
                           Ambiguous ambiguous) {
  DenseMap<Operation *, SmallVector<const Instance *>> byFunction;
  for (const Instance &instance : instances)
    byFunction[instance.function].push_back(&instance);

  HandleChecker checker(resources, ambiguous);
  for (Operation &op : module.getOps()) {
    if (!isa<func::FuncOp>(op))
      checker.checkOutsideFunctions(&op);
    for (const Instance *instance : byFunction.lookup(&op))
      checker.check(*instance);
  }
  return failure(checker.foundErrors());
}

} // namespace mlird::tf
