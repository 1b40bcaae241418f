//===- Resources.cpp - What handles refer to ------------------------------===//

#include "passes/tf/Analysis/Resources.h"

#include "passes/tf/IR/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tf {

/// The shared name by which TensorFlow asks for a new resource on every run.
static constexpr StringLiteral anonymousName =
    "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

ResourceTable::ResourceTable(ModuleOp module) {
  for (auto global : module.getOps<GlobalTensorOp>()) {
    SmallVector<StringAttr> names = getExportedNames(global);
    bySymbol[global.getSymNameAttr()] = resources.size();
    resources.push_back(
        {.loc = global.getLoc(),
         .name = names.empty() ? global.getSymNameAttr() : names.front(),
         .type = cast<TensorType>(global.getType()),
         .global = global});
  }
}

unsigned ResourceTable::addSource(Value handle) {
  if (auto argument = dyn_cast<BlockArgument>(handle))
    return sources[handle] = identifyArgument(argument);
  Operation *op = handle.getDefiningOp();
  if (isNamed(op, "tf.VarHandleOp") && op->getNumResults() == 1)
    return sources[handle] = identifyVarHandle(op);
  return sources[handle] = addUntracked(op->getLoc(), "is not a variable");
}

std::optional<unsigned> ResourceTable::lookupSource(Value handle) const {
  auto found = sources.find(handle);
  if (found == sources.end())
    return std::nullopt;
  return found->second;
}

unsigned ResourceTable::identifyArgument(BlockArgument argument) {
  Block *block = argument.getOwner();
  auto function = dyn_cast<func::FuncOp>(block->getParentOp());
  if (!function || !block->isEntryBlock())
    return addUntracked(argument.getLoc(), "cannot be traced to a variable");
  auto symbol = function.getArgAttrOfType<FlatSymbolRefAttr>(
      argument.getArgNumber(), boundInputAttrName);
  auto found = symbol ? bySymbol.find(symbol.getAttr()) : bySymbol.end();
  if (found == bySymbol.end())
    return addUntracked(argument.getLoc(), "is not bound to a global tensor");
  return found->second;
}

unsigned ResourceTable::identifyVarHandle(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>("shared_name");
  if (!name || name.empty() || name == anonymousName)
    return addUntracked(op->getLoc(), "is a variable without a shared name");
  ArrayRef<TensorType> content =
      cast<ResourceType>(getElementTypeOrSelf(op->getResult(0))).getSubtypes();
  if (content.size() != 1)
    return addUntracked(op->getLoc(), "is a variable of unknown type");

  auto container = op->getAttrOfType<StringAttr>("container");
  auto [entry, isNew] = byContainerAndName.try_emplace(
      {container ? container.getValue() : "", name.getValue()},
      resources.size());
  if (isNew)
    resources.push_back(
        {.loc = op->getLoc(), .name = name, .type = content[0]});
  TensorType &type = resources[entry->second].type;
  if (!haveSameElements(type, content[0]))
    return addUntracked(op->getLoc(),
                        "shares its name with a variable of another type");
  type = joinShapes(type, content[0]);
  return entry->second;
}

unsigned ResourceTable::addUntracked(Location loc, StringRef problem) {
  resources.push_back({.loc = loc, .problem = problem});
  return resources.size() - 1;
}

} // namespace mlird::tf
