//===- Program.cpp - The functions around a loop --------------------------===//

#include "passes/loops/Analysis/Program.h"

#include "passes/loops/Analysis/TripCount.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace mlird::loops {

Attribute getUnregisteredProperties(Operation *op) {
  return op->isRegistered() ? Attribute() : op->getPropertiesAsAttribute();
}

void Summary::add(const Summary &other) {
  ops = llvm::SaturatingAdd(ops, other.ops);
  callDepth = std::max(callDepth, other.callDepth);
  hasEffects |= other.hasEffects;
  copying = std::max(copying, other.copying);
}

Program::Program(Operation *root, const Semantics &semantics)
    : root(root), semantics(semantics) {
  findConstantArguments();
}

func::FuncOp Program::lookup(Operation *user, SymbolRefAttr symbol) {
  // MLIR's own search gives up at an unregistered op with a region.
  Operation *table = user->getParentWithTrait<OpTrait::SymbolTable>();
  if (!table || !root->isAncestor(table))
    return {};
  auto function = symbols.lookupSymbolIn<func::FuncOp>(table, symbol);
  return function && !function.isExternal() ? function : func::FuncOp();
}

SmallVector<func::FuncOp> Program::getReferenced(Operation *op) {
  SmallVector<func::FuncOp> functions;
  auto add = [&](SymbolRefAttr symbol) {
    if (func::FuncOp function = lookup(op, symbol))
      functions.push_back(function);
  };
  if (!op->hasTrait<OpTrait::ConstantLike>() || isa<func::ConstantOp>(op))
    op->getAttrDictionary().walk(add);
  if (Attribute properties = getUnregisteredProperties(op))
    properties.walk(add);
  return functions;
}

Block *Program::getCalleeBody(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  func::FuncOp callee = call ? lookup(op, call.getCalleeAttr()) : nullptr;
  if (!callee || !callee.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(callee.front().back()))
    return nullptr;
  return &callee.front();
}

std::optional<APInt> Program::getConstantArgument(Value argument) const {
  auto found = constantArguments.find(argument);
  if (found == constantArguments.end())
    return std::nullopt;
  return found->second;
}

/// The scalar that all `users` pass at `index`, if they are calls and agree.
static std::optional<APInt> findCommonOperand(ArrayRef<Operation *> users,
                                              unsigned index,
                                              Program &program) {
  std::optional<APInt> common;
  for (Operation *user : users) {
    std::optional<APInt> passed =
        evaluateConstant(user->getOperand(index), program);
    if (!passed || (common && *common != *passed))
      return std::nullopt;
    common = passed;
  }
  return common;
}

void Program::findConstantArguments() {
  struct Node {
    SmallVector<Operation *> calls;
    SmallVector<func::FuncOp> callees;
    unsigned waitingCalls = 0;
    bool escapes = false;
  };
  llvm::MapVector<func::FuncOp, Node> nodes;
  root->walk([&](Operation *op) {
    if (auto function = dyn_cast<func::FuncOp>(op))
      nodes[function].escapes |= !function.isPrivate();
    for (func::FuncOp callee : getReferenced(op)) {
      auto call = dyn_cast<func::CallOp>(op);
      auto caller = op->getParentOfType<func::FuncOp>();
      if (!call || !caller || lookup(op, call.getCalleeAttr()) != callee) {
        nodes[callee].escapes = true;
        continue;
      }
      nodes[callee].calls.push_back(op);
      ++nodes[callee].waitingCalls;
      nodes[caller].callees.push_back(callee);
    }
  });

  // Callers come first. A function in or under a cycle is never reached.
  SmallVector<func::FuncOp> ready;
  for (auto &[function, node] : nodes)
    if (node.calls.empty())
      ready.push_back(function);
  while (!ready.empty()) {
    func::FuncOp function = ready.pop_back_val();
    const Node &node = nodes[function];
    if (!node.escapes && !node.calls.empty())
      for (BlockArgument argument : function.getArguments())
        if (std::optional<APInt> common =
                findCommonOperand(node.calls, argument.getArgNumber(), *this))
          constantArguments.try_emplace(argument, *common);
    for (func::FuncOp callee : node.callees)
      if (--nodes[callee].waitingCalls == 0)
        ready.push_back(callee);
  }
}

static bool hasOwnEffects(Operation *op) {
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    return !effects.hasNoEffect();
  return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

Summary Program::summarize(Block &block, unsigned depth) {
  Summary total;
  block.walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      return;
    SmallVector<func::FuncOp> callees = getReferenced(op);
    bool isFollowed = isa<func::CallOp>(op) && !callees.empty();
    total.add({.ops = 1,
               .hasEffects = !isFollowed && hasOwnEffects(op),
               .copying = semantics.getCopying(op)});
    for (func::FuncOp callee : callees)
      total.add(summarize(callee, depth + 1));
  });
  return total;
}

Summary Program::summarize(func::FuncOp function, unsigned depth) {
  // This is also what a function finds when it reaches itself.
  Summary tooDeep{.callDepth = maxCallDepth + 1, .hasEffects = true};
  if (depth > maxCallDepth)
    return tooDeep;
  if (auto [known, isNew] = summaries.try_emplace(function, tooDeep); !isNew)
    return known->second;
  Summary total;
  for (Block &block : function.getBody())
    total.add(summarize(block, depth));
  ++total.callDepth;
  return summaries[function] = total;
}

} // namespace mlird::loops
