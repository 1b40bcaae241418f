//===- ModuleEditor.cpp - Taking parts out of any module ------------------===//

#include "worker/reduce/ModuleEditor.h"

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace mlird;

/// Keeps the search for an earlier value linear in a long block.
static constexpr unsigned maxOpsToLookBack = 64;

/// MLIR's own search for symbol uses gives up at an unregistered op with a
/// region, and does not look into an unregistered op's properties.
ModuleEditor::ModuleEditor(ModuleOp module) {
  module.walk([&](Operation *op) {
    for (NamedAttribute attribute : getAttributes(op))
      attribute.getValue().walk([&](SymbolRefAttr reference) {
        referrers[reference.getRootReference()].push_back(op);
      });
  });
}

static DictionaryAttr getUnregisteredProperties(Operation *op) {
  if (op->isRegistered())
    return nullptr;
  return dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
}

SmallVector<NamedAttribute> ModuleEditor::getAttributes(Operation *op) {
  SmallVector<NamedAttribute> all(op->getAttrDictionary().getValue());
  if (DictionaryAttr properties = getUnregisteredProperties(op))
    llvm::append_range(all, properties);
  return all;
}

/// Ops count on a property with a default being there. A new op is given it.
static void restoreDefaults(Operation *op) {
  if (!op->isRegistered() || !op->getPropertiesStorage())
    return;
  OwningOpRef<Operation *> fresh = op->cloneWithoutRegions();
  op->copyProperties(fresh->getPropertiesStorage());
}

void ModuleEditor::setAttribute(Operation *op, StringAttr name,
                                Attribute value) {
  DictionaryAttr properties = getUnregisteredProperties(op);
  if (!properties || !properties.contains(name)) {
    if (value)
      op->setAttr(name, value);
    else if (op->removeAttr(name))
      restoreDefaults(op);
    return;
  }
  NamedAttrList rest(properties);
  rest.erase(name);
  if (value)
    rest.set(name, value);
  (void)op->setPropertiesFromAttribute(
      rest.empty() ? nullptr : rest.getDictionary(op->getContext()),
      [&] { return op->emitError(); });
}

StringAttr ModuleEditor::getSymbolName(Operation *op) {
  Operation *parent = op->getParentOp();
  if (!parent || !parent->mightHaveTrait<OpTrait::SymbolTable>())
    return nullptr;
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

bool ModuleEditor::isTerminator(Operation *op) {
  if (op->isRegistered())
    return op->hasTrait<OpTrait::IsTerminator>();
  return !op->getNextNode() &&
         !op->getParentOp()->hasTrait<OpTrait::NoTerminator>();
}

ArrayRef<Operation *> ModuleEditor::getReferrers(Operation *symbol) const {
  auto entry = referrers.find(getSymbolName(symbol));
  if (entry == referrers.end())
    return {};
  return entry->second;
}

bool ModuleEditor::isOnlyCalled(FunctionOpInterface function) const {
  return llvm::all_of(getReferrers(function), [&](Operation *op) {
    return (isa<CallOpInterface>(op) || !op->isRegistered()) &&
           op->getNumRegions() == 0 && op->getNumSuccessors() == 0 &&
           llvm::equal(op->getOperandTypes(), function.getArgumentTypes()) &&
           llvm::equal(op->getResultTypes(), function.getResultTypes());
  });
}

FunctionOpInterface ModuleEditor::findOpenFunction(Operation *op) const {
  auto function = dyn_cast_if_present<FunctionOpInterface>(
      op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>());
  return function && getReferrers(function).empty() ? function : nullptr;
}

/// Gives an operand of `op`, or else the nearest value before it.
static Value findExisting(Type type, Operation *op) {
  auto findIn = [&](ValueRange values) -> Value {
    for (Value value : values)
      if (value.getType() == type && value.getDefiningOp() != op)
        return value;
    return nullptr;
  };
  Value found = findIn(op->getOperands());
  for (Operation *inner = op; !found; inner = inner->getParentOp()) {
    Operation *earlier = inner->getPrevNode();
    for (unsigned i = 0; earlier && !found && i < maxOpsToLookBack; ++i) {
      found = findIn(earlier->getResults());
      earlier = earlier->getPrevNode();
    }
    if (!found)
      found = findIn(inner->getBlock()->getArguments());
    if (!found)
      found = findIn(inner->getParentRegion()->getArguments());
    if (inner->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
      break;
  }
  return found;
}

void ModuleEditor::replace(Value value, Operation *op, StandIn standIn) {
  if (value.use_empty())
    return;
  Type type = value.getType();
  Value other;
  if (standIn == StandIn::ExistingValue) {
    other = findExisting(type, op);
  } else if (standIn == StandIn::NewArgument) {
    FunctionOpInterface function = findOpenFunction(op);
    if (function && succeeded(function.insertArgument(
                        function.getNumArguments(), type, {}, op->getLoc())))
      other = function.getArguments().back();
  }
  if (!other) {
    OpBuilder builder(op);
    other = UnrealizedConversionCastOp::create(builder, op->getLoc(), type,
                                               ValueRange())
                .getResult(0);
  }
  value.replaceAllUsesWith(other);
}

void ModuleEditor::replaceAll(ValueRange values, ValueRange others,
                              Operation *op) {
  bool fit = llvm::equal(values.getTypes(), others.getTypes());
  for (size_t i = 0; i < values.size(); ++i) {
    if (fit)
      values[i].replaceAllUsesWith(others[i]);
    else
      replace(values[i], op, StandIn::ExistingValue);
  }
}

void ModuleEditor::dropOp(Operation *op, StandIn standIn) {
  for (Value result : op->getResults())
    replace(result, op, standIn);
  op->dropAllReferences();
  op->remove();
  dropped.emplace_back(op);
}

void ModuleEditor::dropSymbols(ArrayRef<Operation *> symbols) {
  DenseSet<Operation *> going(symbols.begin(), symbols.end());
  auto stays = [&](Operation *op) {
    while (op && !going.contains(op))
      op = op->getParentOp();
    return !op;
  };
  for (size_t before = 0; before != going.size();) {
    before = going.size();
    for (Operation *symbol : symbols)
      if (llvm::any_of(getReferrers(symbol), stays))
        going.erase(symbol);
  }
  for (Operation *symbol : llvm::reverse(symbols))
    if (going.contains(symbol))
      dropOp(symbol, StandIn::Placeholder);
}

void ModuleEditor::dropArgument(FunctionOpInterface function, unsigned index) {
  if (!isOnlyCalled(function) || failed(function.eraseArgument(index)))
    return;
  for (Operation *call : getReferrers(function))
    if (index < call->getNumOperands())
      call->eraseOperand(index);
}

void ModuleEditor::dropResult(FunctionOpInterface function, unsigned index) {
  unsigned count = function.getNumResults();
  if (!isOnlyCalled(function) || failed(function.eraseResult(index)))
    return;
  for (Block &block : function.getFunctionBody())
    if (!block.empty() && block.hasNoSuccessors() &&
        block.back().getNumOperands() == count)
      block.back().eraseOperand(index);

  for (Operation *&call : referrers[getSymbolName(function)]) {
    if (isDropped(call))
      continue;
    Operation *shorter = OpBuilder(call).insert(Operation::create(
        call->getLoc(), call->getName(), function.getResultTypes(),
        call->getOperands(), call->getRawDictionaryAttrs(),
        call->getPropertiesStorage(), BlockRange(), /*numRegions=*/0));
    if (call->getPropertiesStorage())
      shorter->copyProperties(call->getPropertiesStorage());
    SmallVector<Value> kept(call->getResults());
    kept.erase(kept.begin() + index);
    replaceAll(kept, shorter->getResults(), call);
    dropOp(std::exchange(call, shorter), StandIn::ExistingValue);
  }
}

void ModuleEditor::replaceByBlock(Operation *op, Block &block,
                                  ValueRange arguments) {
  replaceAll(block.getArguments(), arguments, op);
  Operation *end =
      !block.empty() && isTerminator(&block.back()) ? &block.back() : nullptr;
  op->getBlock()->getOperations().splice(
      op->getIterator(), block.getOperations(), block.begin(),
      end ? end->getIterator() : block.end());
  if (end)
    replaceAll(op->getResults(), end->getOperands(), op);
  dropOp(op, StandIn::ExistingValue);
}

void ModuleEditor::followBranch(Operation *branch, unsigned successor) {
  Block *block = branch->getBlock(), *next = branch->getSuccessor(successor);
  if (next == block || next->getSinglePredecessor() != block)
    return;
  SmallVector<Value> passed;
  if (auto known = dyn_cast<BranchOpInterface>(branch))
    llvm::append_range(
        passed, known.getSuccessorOperands(successor).getForwardedOperands());
  replaceAll(next->getArguments(), passed, branch);
  dropOp(branch, StandIn::Placeholder);
  block->getOperations().splice(block->end(), next->getOperations());
  next->erase();
}
