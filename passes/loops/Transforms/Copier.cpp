//===- Copier.cpp - Copies a block and folds it ---------------------------===//

#include "passes/loops/Transforms/Copier.h"

#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;

namespace mlird::loops {

static Values lookUp(ValueRange values, const IRMapping &copies) {
  Values found;
  for (Value value : values)
    found.push_back(copies.lookupOrDefault(value));
  return found;
}

Values Copier::copy(OpBuilder &builder, Block &block, ValueRange arguments,
                    ValueRange wanted) {
  destination = builder.getInsertionBlock();
  IRMapping copies;
  for (auto [argument, value] : llvm::zip(block.getArguments(), arguments))
    copies.map(argument, share(value));
  return copyBlock(builder, block, wanted, copies);
}

Values Copier::copyBlock(OpBuilder &builder, Block &block, ValueRange wanted,
                         IRMapping &copies) {
  for (Operation &op : block.without_terminator()) {
    Values results = copyOp(builder, &op, copies);
    for (auto [result, value] : llvm::zip(op.getResults(), results))
      copies.map(result, share(value));
  }
  return lookUp(wanted, copies);
}

/// Attributes on a call, and on a callee's arguments and results, may place or
/// shard the work, and would be lost.
Block *Copier::getInlinedBody(Operation *op) {
  Block *body = dialect.inlinesCalls() ? program.getCalleeBody(op) : nullptr;
  if (!body)
    return nullptr;
  auto callee = cast<func::FuncOp>(body->getParentOp());
  if (callee.getNoInline() || cast<func::CallOp>(op).getNoInline() ||
      !op->getDiscardableAttrDictionary().empty())
    return nullptr;
  for (ArrayAttr list : {callee.getArgAttrsAttr(), callee.getResAttrsAttr()})
    for (Attribute attributes : list ? list.getValue() : ArrayRef<Attribute>())
      for (NamedAttribute attribute : cast<DictionaryAttr>(attributes))
        if (!attribute.getName().strref().starts_with("jax."))
          return nullptr;
  return body;
}

Values Copier::copyOp(OpBuilder &builder, Operation *op, IRMapping &copies) {
  ++log.ops;
  if (Block *body = getInlinedBody(op)) {
    log.bypassed.insert(body->getParentOp());
    IRMapping inside;
    inside.map(body->getArguments(), lookUp(op->getOperands(), copies));
    return copyBlock(builder, *body, body->back().getOperands(), inside);
  }
  if (op->getNumRegions() != 0 && op->getNumOperands() != 0)
    if (auto choice = matchScalar(copies.lookupOrDefault(op->getOperand(0))))
      if (Block *taken = dialect.getTakenBranch(op, *choice))
        return copyBlock(builder, *taken, taken->back().getOperands(), copies);

  Operation *copy = builder.insert(op->cloneWithoutRegions(copies));
  if (renames)
    rename(copy);
  if (op->getNumRegions() == 0) {
    Values folded = dialect.fold(builder, copy);
    return folded.empty() ? Values(copy->getResults()) : folded;
  }
  for (auto [from, to] : llvm::zip(op->getRegions(), copy->getRegions()))
    copyRegion(from, to, copies);
  if (copy->getBlock() == destination)
    return finish(copy);
  return Values(copy->getResults());
}

void Copier::copyRegion(Region &from, Region &to, IRMapping &copies) {
  // Folding as we go needs each value to be defined before it is used.
  if (!from.hasOneBlock() || mayBeGraphRegion(from) ||
      !from.front().mightHaveTerminator()) {
    from.cloneInto(&to, copies);
    to.walk([&](Operation *op) {
      ++log.ops;
      if (renames)
        rename(op);
    });
    return;
  }
  Block &block = to.emplaceBlock();
  for (BlockArgument argument : from.getArguments())
    copies.map(argument,
               block.addArgument(argument.getType(), argument.getLoc()));
  OpBuilder builder(&to);
  copyBlock(builder, from.front(), {}, copies);
  builder.clone(from.front().back(), copies);
}

/// A function that was not inlined is copied if something in it needs a name.
void Copier::rename(Operation *op) {
  if (program.getSemantics().getCopying(op) == Copying::NeedsRenaming)
    dialect.rename(op);
  if (program.getReferenced(op).empty())
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr symbol) -> Attribute {
    func::FuncOp function = program.lookup(op, symbol);
    if (!function || program.summarize(function).copying == Copying::Free)
      return symbol;
    func::FuncOp copy = function.clone();
    copy.setPrivate();
    program.getSymbols().getSymbolTable(function->getParentOp()).insert(copy);
    copy.walk([&](Operation *inner) { rename(inner); });
    log.bypassed.insert(function);
    log.bypassed.insert(copy);
    return FlatSymbolRefAttr::get(copy);
  });
  replacer.replaceElementsIn(op);
  if (Attribute properties = getUnregisteredProperties(op))
    (void)op->setPropertiesFromAttribute(replacer.replace(properties), nullptr);
}

/// Copies use one op for each constant, or weights would be printed many times.
Value Copier::share(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != destination ||
      !op->hasTrait<OpTrait::ConstantLike>())
    return value;
  return constants
      .try_emplace({destination, op->getName(), op->getAttrDictionary(),
                    value.getType()},
                   value)
      .first->second;
}

} // namespace mlird::loops
