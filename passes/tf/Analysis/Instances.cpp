//===- Instances.cpp - Functions, by the handles they get -----------------===//

#include "passes/tf/Analysis/Instances.h"

#include "passes/tf/Analysis/ControlFlow.h"
#include "passes/tf/IR/Types.h"

#include <map>

using namespace mlir;

namespace mlird::tf {

Instance::Instance(const HandleAnalysis &analysis, func::FuncOp function)
    : analysis(analysis), function(function),
      arguments(function.getNumArguments()),
      chosenResults(function.getNumResults()) {}

ResourceSet Instance::resolve(Value handle) const {
  const Origins &origins = analysis.getOrigins(handle);
  ResourceSet resources = origins.resources;
  for (unsigned position : origins.arguments)
    resources |= arguments[position];
  return resources;
}

namespace {

class InstanceFinder {
public:
  InstanceFinder(const HandleAnalysis &analysis,
                 std::deque<Instance> &instances)
      : analysis(analysis), instances(instances) {
    references.addWalk([this](FlatSymbolRefAttr symbol) {
      const SymbolTable &symbols = this->analysis.getSymbols();
      if (auto function = symbols.lookup<func::FuncOp>(symbol.getAttr()))
        addEntry(function);
    });
  }

  LogicalResult run(ModuleOp module) {
    for (auto function : module.getOps<func::FuncOp>())
      if (function.isPublic() || !getExportedNames(function).empty())
        addEntry(function);
    for (Operation &op : module.getOps())
      if (!isa<func::FuncOp>(op))
        op.walk([&](Operation *nested) { addReferences(nested); });

    DenseSet<Operation *> seen;
    size_t copiedOps = 0;
    // The list grows as it is read.
    for (size_t i = 0; i < instances.size(); ++i) {
      Instance &instance = instances[i];
      bool isCopy = !seen.insert(instance.function).second;
      instance.function.walk([&](Operation *op) {
        copiedOps += isCopy;
        visit(instance, op);
      });
      if (copiedOps > maxCopiedOps)
        return emitError(instance.function.getLoc())
               << "'" << instance.function.getName()
               << "' is called with too many combinations of variables: "
                  "specialising functions would add more than "
               << maxCopiedOps << " ops";
    }
    return success();
  }

private:
  void visit(Instance &instance, Operation *op) {
    SmallVector<Call, 2> calls = getCalls(op, analysis.getSymbols());
    if (calls.empty())
      return addReferences(op);
    references.walk(op->getRawDictionaryAttrs());
    for (const Call &call : calls)
      instance.callees[op].push_back(&addCallee(instance, call));
  }

  /// A function that is named by anything but a call may be run by anything.
  void addReferences(Operation *op) {
    references.walk(op->getRawDictionaryAttrs());
    if (Attribute properties = op->getPropertiesAsAttribute())
      references.walk(properties);
  }

  void addEntry(func::FuncOp function) {
    Instance entry(analysis, function);
    if (!function.isExternal())
      for (BlockArgument argument : function.getArguments())
        if (auto id = analysis.getResources().lookupSource(argument))
          entry.arguments[argument.getArgNumber()].set(*id);
    intern(std::move(entry)).isEntry = true;
  }

  Instance &addCallee(const Instance &caller, const Call &call) {
    Instance callee(analysis, call.callee);
    callee.caller = &caller;
    callee.callerArguments = call.arguments;
    for (auto [position, argument] : llvm::enumerate(call.arguments))
      if (isHandle(argument))
        callee.arguments[position] = caller.resolve(argument);
    for (auto [position, result] : llvm::enumerate(call.results))
      if (isHandle(result) && caller.resolve(result).count() > 1)
        callee.chosenResults.set(position);
    return intern(std::move(callee));
  }

  /// The instance that equals `instance`, which is added if there is none.
  Instance &intern(Instance instance) {
    std::vector<unsigned> key;
    for (const ResourceSet &resources : instance.arguments) {
      key.push_back(resources.count());
      for (unsigned id : resources)
        key.push_back(id);
    }
    for (unsigned position : instance.chosenResults.set_bits())
      key.push_back(position);
    Instance *&known = byKey[{instance.function, std::move(key)}];
    if (!known)
      known = &instances.emplace_back(std::move(instance));
    return *known;
  }

  const HandleAnalysis &analysis;
  std::deque<Instance> &instances;
  std::map<std::pair<Operation *, std::vector<unsigned>>, Instance *> byKey;
  AttrTypeWalker references;
};

} // namespace

LogicalResult findInstances(ModuleOp module, const HandleAnalysis &analysis,
                            std::deque<Instance> &instances) {
  return InstanceFinder(analysis, instances).run(module);
}

} // namespace mlird::tf
