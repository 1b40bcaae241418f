//===- LowerGlobals.cpp - The tf-lower-globals pass -----------------------===//
//
// 1. Flatten the graphs, on a copy of the module.
// 2. Trace the handles, and find each function's instances.
// 3. Report all that cannot be lowered. The copy is then dropped.
// 4. Make the globals, and a function without handles for each instance.
//
//===----------------------------------------------------------------------===//

#include "passes/tf/Analysis/ControlFlow.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/Passes.h"
#include "passes/tf/Transforms/CheckHandles.h"
#include "passes/tf/Transforms/EraseHandles.h"
#include "passes/tf/Transforms/FlattenGraphs.h"
#include "passes/tf/Transforms/Globals.h"
#include "passes/tf/Transforms/VariableOps.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mlird::tf {

#define GEN_PASS_DEF_LOWERGLOBALSPASS
#include "passes/tf/Passes.h.inc"

namespace {

/// Turns a copy of an instance's function into one without handles.
class InstanceRewriter {
public:
  InstanceRewriter(const Instance &instance, const Globals &globals,
                   func::FuncOp function, const IRMapping &copies)
      : instance(instance), globals(globals), function(function) {
    forEachHandle(instance.function, [&](Value handle) {
      resources[copies.lookup(handle)] = instance.resolve(handle);
    });
  }

  void run(Ambiguous ambiguous) {
    if (ambiguous == Ambiguous::Dispatch)
      introduceTags();
    function.walk([&](Operation *op) {
      if (const VariableOp *row = VariableOp::lookup(op))
        lower(op, *row);
    });
    eraseHandles(function);
  }

private:
  bool isChosen(Value handle) { return resources[handle].count() > 1; }

  /// Makes each handle with several candidates a scalar: the index of the
  /// variable. Where a known handle flows into one, it becomes a constant.
  void introduceTags() {
    SetVector<OpOperand *> intoTags;
    function.walk([&](Operation *op) {
      for (const Flow &flow : getFlows(op))
        if (isChosen(flow.to))
          intoTags.insert(flow.from);
      if (isa<func::ReturnOp>(op) && op->getParentOp() == function)
        for (unsigned position : instance.chosenResults.set_bits())
          intoTags.insert(&op->getOpOperand(position));
    });
    for (OpOperand *use : intoTags)
      if (!isChosen(use->get()))
        use->set(TFBuilder(use->getOwner())
                     .constant(resources[use->get()].find_first()));

    Builder builder(function);
    Type tagType = RankedTensorType::get({}, builder.getI32Type());
    forEachHandle(function, [&](Value handle) {
      if (!isChosen(handle))
        return;
      handle.setType(tagType);
      if (Operation *op = handle.getDefiningOp())
        dropSignatureAttributes(op);
      for (Operation *user : handle.getUsers())
        dropSignatureAttributes(user);
    });
    SmallVector<Type> results(function.getResultTypes());
    for (unsigned position : instance.chosenResults.set_bits())
      results[position] = tagType;
    function.setFunctionType(
        builder.getFunctionType(function.front().getArgumentTypes(), results));
  }

  void lower(Operation *op, const VariableOp &row) {
    SmallVector<Variable> variables;
    for (Value handle : op->getOperands().take_front(row.numHandles)) {
      SmallVector<Variable::Candidate, 1> candidates;
      for (unsigned id : resources[handle])
        candidates.push_back({static_cast<int32_t>(id), globals.at(id)});
      variables.emplace_back(std::move(candidates), handle);
    }
    TFBuilder builder(op);
    if (Value result = row.lower(builder, op, variables, row.valueOp))
      op->getResult(0).replaceAllUsesWith(result);
    op->erase();
  }

  const Instance &instance;
  const Globals &globals;
  func::FuncOp function;
  DenseMap<Value, ResourceSet> resources;
};

} // namespace

/// Takes from a function's second copy what marks it as an entry point.
static void makeInternal(func::FuncOp function) {
  if (function.isPrivate() && getExportedNames(function).empty())
    return;
  function.setPrivate();
  function->removeAttr(exportedNamesAttrName);
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
}

/// Replaces the module's functions by one for each instance. The first
/// instance of a function keeps its name.
static void rewriteFunctions(ModuleOp module,
                             const std::deque<Instance> &instances,
                             const Globals &globals, SymbolNames &names,
                             Ambiguous ambiguous) {
  auto originals = llvm::to_vector(module.getOps<func::FuncOp>());
  DenseMap<const Instance *, StringAttr> symbols;
  DenseSet<StringAttr> kept;
  for (const Instance &instance : instances) {
    StringAttr name = SymbolTable::getSymbolName(instance.function);
    symbols[&instance] =
        kept.insert(name).second ? name : names.takeUnique(name);
  }

  for (const Instance &instance : instances) {
    IRMapping copies;
    auto copy = cast<func::FuncOp>(
        OpBuilder(instance.function).insert(instance.function->clone(copies)));
    if (copy.getSymNameAttr() != symbols[&instance]) {
      copy.setSymNameAttr(symbols[&instance]);
      makeInternal(copy);
    }
    for (const auto &[op, callees] : instance.callees)
      setCallees(copies.lookup(op),
                 llvm::map_to_vector(callees, [&](const Instance *callee) {
                   return Attribute(FlatSymbolRefAttr::get(symbols[callee]));
                 }));
    if (!copy.isExternal())
      InstanceRewriter(instance, globals, copy, copies).run(ambiguous);
  }
  for (func::FuncOp function : originals)
    function.erase();
}

/// May leave `module` half done when it fails.
static LogicalResult lowerGlobals(ModuleOp module, Ambiguous ambiguous,
                                  bool dropUnused) {
  IRRewriter rewriter(module.getContext());
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  if (failed(flattenGraphs(module)))
    return failure();

  HandleAnalysis analysis(module);
  const ResourceTable &resources = analysis.getResources();
  std::deque<Instance> instances;
  if (failed(findInstances(module, analysis, instances)) ||
      failed(checkHandles(module, resources, instances, ambiguous)))
    return failure();

  SymbolNames names(module);
  Globals globals =
      createGlobals(module, resources, instances, names, dropUnused);
  rewriteFunctions(module, instances, globals, names, ambiguous);
  foldInitializers(module);
  warnOfMissingValues(module, resources, globals);
  return success();
}

namespace {

struct LowerGlobalsPass : impl::LowerGlobalsPassBase<LowerGlobalsPass> {
  using Base::Base;

  void runOnOperation() override {
    // The copy shares the weights, which are attributes.
    OwningOpRef<ModuleOp> copy = getOperation().clone();
    if (failed(lowerGlobals(*copy, ambiguous, dropUnused)))
      return signalPassFailure();
    getOperation().getBodyRegion().takeBody(copy->getBodyRegion());
  }
};

} // namespace
} // namespace mlird::tf
