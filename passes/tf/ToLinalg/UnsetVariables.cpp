//===- UnsetVariables.cpp - Variables with no initial value ---------------===//

#include "passes/tf/ToLinalg/UnsetVariables.h"

#include "passes/tf/ToLinalg/Flag.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace mlird::tf {

namespace {

struct Accesses {
  /// Only the loads that may come before every store.
  SmallVector<Operation *> loads, stores;
  SmallPtrSet<Block *, 2> assignedIn;
};

using Variables = llvm::MapVector<StringAttr, Accesses>;

} // namespace

static Variables findUnsetVariables(ModuleOp module) {
  Variables variables;
  for (auto global : module.getOps<ml_program::GlobalOp>())
    if (!global.getValue())
      variables[global.getSymNameAttr()];
  module.walk([&](Operation *op) {
    bool isStore = isa<ml_program::GlobalStoreOp>(op);
    if (!isStore &&
        !isa<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp>(op))
      return;
    auto *found = variables.find(
        op->getAttrOfType<SymbolRefAttr>("global").getRootReference());
    if (found == variables.end())
      return;
    Accesses &accesses = found->second;
    if (isStore) {
      accesses.stores.push_back(op);
      accesses.assignedIn.insert(op->getBlock());
    } else if (!accesses.assignedIn.contains(op->getBlock())) {
      accesses.loads.push_back(op);
    }
  });
  variables.remove_if(
      [](const auto &entry) { return entry.second.loads.empty(); });
  return variables;
}

static LogicalResult checkAssigned(const Variables &variables) {
  SmallVector<StringRef> names;
  Operation *first = nullptr;
  for (const auto &[name, accesses] : variables) {
    if (accesses.stores.empty()) {
      names.push_back(name);
      first = first ? first : accesses.loads.front();
    }
  }
  if (!first)
    return success();
  return emitError(first->getLoc())
         << ErrorCode::UnsetVariable
         << "cannot compute with variables that never get a value: '"
         << llvm::join(names, "', '")
         << "'; import the model with include_variables_in_initializers=True";
}

LogicalResult guardUnsetVariables(ModuleOp module) {
  Variables variables = findUnsetVariables(module);
  if (failed(checkAssigned(variables)))
    return failure();
  SymbolTable symbols(module);
  for (const auto &[name, accesses] : variables) {
    Flag isSet(symbols, name.getValue() + "_is_set", false);
    for (Operation *store : accesses.stores) {
      ImplicitLocOpBuilder b(store->getLoc(), store);
      isSet.store(b, true);
    }
    for (Operation *load : accesses.loads) {
      ImplicitLocOpBuilder b(load->getLoc(), load);
      cf::AssertOp::create(b, isSet.load(b),
                           "variable '" + name.str() +
                               "' is read before it has a value");
    }
  }
  return success();
}

} // namespace mlird::tf
