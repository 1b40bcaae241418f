//===- Globals.cpp - Variables as ml_program globals ----------------------===//

#include "passes/tf/Transforms/Globals.h"

#include "passes/tf/Analysis/ControlFlow.h"
#include "passes/tf/IR/Ops.h"
#include "support/DiagnosticCode.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using ml_program::GlobalOp;

namespace mlird::tf {

SymbolNames::SymbolNames(ModuleOp module) {
  for (Operation &op : module.getOps()) {
    exported.insert_range(getExportedNames(&op));
    // The global tensors are about to give up their symbols.
    auto name = op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (name && !isa<GlobalTensorOp>(op))
      symbols.insert(name);
  }
}

bool SymbolNames::takeExported(StringAttr name) {
  return !name.empty() && symbols.insert(name).second;
}

StringAttr SymbolNames::takeUnique(StringAttr stem) {
  StringAttr name = stem;
  while (exported.contains(name) || !symbols.insert(name).second)
    name = StringAttr::get(stem.getContext(),
                           stem.getValue() + "_" + Twine(++lastSuffix[stem]));
  return name;
}

/// A global is public under the first of its exported names that is free.
static GlobalOp createGlobal(OpBuilder &builder, const Resource &variable,
                             SymbolNames &names) {
  GlobalTensorOp source = variable.global;
  SmallVector<StringAttr> exported;
  if (source)
    exported = getExportedNames(source);
  StringAttr *publicName = llvm::find_if(
      exported, [&](StringAttr name) { return names.takeExported(name); });
  bool isPublic = publicName != exported.end();
  StringAttr name = isPublic ? *publicName
                             : names.takeUnique(source ? source.getSymNameAttr()
                                                       : variable.name);

  Attribute value = source ? source.getValueAttr() : Attribute();
  auto global =
      GlobalOp::create(builder, variable.loc, name.getValue(), variable.type,
                       /*is_mutable=*/!value || source.getIsMutable(), value,
                       builder.getStringAttr(isPublic ? "public" : "private"));
  // TensorFlow allows its own attribute on its own ops only.
  if (exported.size() > (isPublic ? 1 : 0))
    global->setAttr("mlird.exported_names",
                    source->getAttr(exportedNamesAttrName));
  return global;
}

Globals createGlobals(ModuleOp module, const ResourceTable &resources,
                      const std::deque<Instance> &instances, SymbolNames &names,
                      bool dropUnused) {
  auto tensors = llvm::to_vector(module.getOps<GlobalTensorOp>());
  std::vector<unsigned> needed;
  if (!dropUnused)
    llvm::append_range(needed, llvm::seq<unsigned>(tensors.size()));
  for (const Instance &instance : instances)
    forEachHandle(instance.function, [&](Value handle) {
      std::optional<unsigned> id = resources.lookupSource(handle);
      if (id && resources[*id].isVariable())
        needed.push_back(*id);
    });
  llvm::sort(needed);

  Globals globals;
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  for (unsigned id : needed)
    if (!globals.contains(id))
      globals[id] = createGlobal(builder, resources[id], names);
  for (GlobalTensorOp tensor : tensors)
    tensor.erase();
  return globals;
}

//===----------------------------------------------------------------------===//
// Initial values
//===----------------------------------------------------------------------===//

/// Whether `op` gives its operand, with at most another shape in its type.
static bool keepsValue(Operation *op) {
  return (isNamed(op, "tf.Identity") || isNamed(op, "tf.Cast")) &&
         op->getNumOperands() == 1 && op->getNumResults() == 1 &&
         haveSameElements(op->getOperand(0).getType(),
                          op->getResult(0).getType());
}

static bool foldStore(ml_program::GlobalStoreOp store,
                      const SymbolTable &symbols) {
  Operation *source = store.getValue().getDefiningOp();
  while (keepsValue(source))
    source = source->getOperand(0).getDefiningOp();
  if (!isNamed(source, "tf.Const") && !isNamed(source, "arith.constant"))
    return false;
  auto value = source->getAttrOfType<ElementsAttr>("value");
  auto global = symbols.lookup<GlobalOp>(store.getGlobal().getRootReference());
  if (!value || !global ||
      !haveSameElements(value.getType(), global.getType()) ||
      failed(verifyCompatibleShape(value.getType(), global.getType())))
    return false;
  global.setValueAttr(value);
  store.erase();
  return true;
}

/// Folds stores until an op might see a global. Says whether none did.
static bool foldLeadingStores(Block &body, const SymbolTable &symbols) {
  for (Operation &op : llvm::make_early_inc_range(body)) {
    auto store = dyn_cast<ml_program::GlobalStoreOp>(op);
    if (store ? !foldStore(store, symbols) : !isMemoryEffectFree(&op))
      return false;
  }
  return isa<func::ReturnOp>(body.back());
}

/// Keeps folded weights from being printed twice.
static void eraseDeadOps(Block &body) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      op.erase();
}

FailureOr<SmallVector<func::FuncOp>>
getInitializers(ModuleOp module, const SymbolTable &symbols) {
  // A session restores its variables first, whatever the order of the list.
  SmallVector<func::FuncOp> restorers, others;
  for (auto session : module.getOps<SessionInitializerOp>()) {
    for (auto name :
         session.getInitializers().getAsRange<FlatSymbolRefAttr>()) {
      auto function = symbols.lookup<func::FuncOp>(name.getAttr());
      if (!function || function.isExternal())
        return failure();
      auto type = function->getAttrOfType<StringAttr>(
          "tf_saved_model.initializer_type");
      (type && type == "restore_op" ? restorers : others).push_back(function);
    }
  }
  restorers.append(others);
  return restorers;
}

void foldInitializers(ModuleOp module) {
  SymbolTable symbols(module);
  FailureOr<SmallVector<func::FuncOp>> initializers =
      getInitializers(module, symbols);
  if (failed(initializers))
    return;
  for (func::FuncOp function : *initializers) {
    // A caller needs the stores to happen again.
    auto uses = SymbolTable::getSymbolUses(function, module);
    if (!uses || llvm::any_of(*uses, [](const SymbolTable::SymbolUse &use) {
          return !isa<SessionInitializerOp>(use.getUser());
        }))
      return;
    bool foldedAll = foldLeadingStores(function.front(), symbols);
    eraseDeadOps(function.front());
    if (!foldedAll)
      return;
  }
}

void warnOfMissingValues(ModuleOp module, const ResourceTable &resources,
                         const Globals &globals) {
  DenseSet<StringAttr> loaded, stored;
  module.walk([&](Operation *op) {
    if (auto load = dyn_cast<ml_program::GlobalLoadOp>(op))
      loaded.insert(load.getGlobal().getRootReference());
    if (auto store = dyn_cast<ml_program::GlobalStoreOp>(op))
      stored.insert(store.getGlobal().getRootReference());
  });
  for (auto [id, global] : globals) {
    StringAttr symbol = global.getSymNameAttr();
    if (!global.getValue() && loaded.contains(symbol) &&
        !stored.contains(symbol))
      emitWarning(global.getLoc())
          << ErrorCode::UnsetVariable << "variable '"
          << resources[id].name.getValue()
          << "' is read, but the module never gives it a value; import the "
             "model with include_variables_in_initializers=True";
  }
}

} // namespace mlird::tf
