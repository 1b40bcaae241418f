//===- HandleAnalysis.cpp - Where each handle may come from ---------------===//

#include "passes/tf/Analysis/HandleAnalysis.h"

#include "passes/tf/Analysis/ControlFlow.h"
#include "passes/tf/IR/Types.h"

#include "mlir/Analysis/DataFlow/SparseAnalysis.h"

using namespace mlir;

namespace mlird::tf {

Origins Origins::join(const Origins &lhs, const Origins &rhs) {
  return {lhs.resources | rhs.resources, lhs.arguments | rhs.arguments};
}

void Origins::print(raw_ostream &os) const {
  for (unsigned id : resources)
    os << " resource#" << id;
  for (unsigned position : arguments)
    os << " argument#" << position;
}

namespace {
struct OriginsLattice : dataflow::Lattice<Origins> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OriginsLattice)
  using Lattice::Lattice;
};
} // namespace

/// A sparse forward analysis that pushes each change along the changed value's
/// own edges. SparseForwardDataFlowAnalysis instead revisits all the operands
/// of an op when one of them changes, which is quadratic on the calls that
/// pass every variable of a model.
class HandleAnalysis::Propagation : public DataFlowAnalysis {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Propagation)

  Propagation(DataFlowSolver &solver, HandleAnalysis &result)
      : DataFlowAnalysis(solver), result(result) {}

  LogicalResult initialize(Operation *module) override {
    auto functions = cast<ModuleOp>(module).getOps<func::FuncOp>();
    for (func::FuncOp function : functions) {
      // Queued in program order, code without cycles settles in one sweep.
      forEachHandle(function, [&](Value handle) { schedule(handle); });
      function.walk([&](Operation *op) { addEdges(op); });
      forEachHandle(function, [&](Value handle) { seed(function, handle); });
    }
    return success();
  }

  LogicalResult visit(ProgramPoint *point) override {
    auto entry = changed.find(point);
    SetVector<Value> handles = std::move(entry->second);
    changed.erase(entry);
    for (Value handle : handles) {
      const Origins &origins = getOrigins(handle);
      for (Value successor : successors.lookup(handle))
        join(successor, origins);
      for (OpOperand &use : handle.getUses())
        if (isa<func::ReturnOp>(use.getOwner()))
          returnToCallers(use);
    }
    return success();
  }

private:
  void addEdges(Operation *op) {
    llvm::SmallDenseSet<Value> reached;
    for (const Flow &flow : getFlows(op)) {
      result.followed.insert(flow.from);
      reached.insert(flow.to);
      addEdge(flow.from->get(), flow.to);
    }
    for (Block *successor : op->getSuccessors())
      for (Value argument : successor->getArguments())
        if (isHandle(argument) && !reached.contains(argument))
          produced.insert(argument);

    SmallVector<Call, 2> calls = getCalls(op, result.symbols);
    for (const Call &call : calls)
      callers[call.callee].push_back(call);
    if (!calls.empty()) {
      callResults.insert_range(op->getResults());
      size_t numArguments = calls.front().arguments.size();
      for (OpOperand &use : op->getOpOperands().take_back(numArguments))
        result.followed.insert(&use);
    }
  }

  /// Gives `handle` its first value, if it is not taken from other handles.
  void seed(func::FuncOp function, Value handle) {
    if ((result.predecessors.contains(handle) && !produced.contains(handle)) ||
        callResults.contains(handle))
      return;
    unsigned resource = result.resources.addSource(handle);
    Origins origins;
    auto argument = dyn_cast<BlockArgument>(handle);
    if (argument && argument.getOwner() == &function.front())
      origins.arguments.set(argument.getArgNumber());
    else
      origins.resources.set(resource);
    join(handle, origins);
  }

  /// At each call, a returned argument becomes an edge across that call.
  void returnToCallers(OpOperand &returned) {
    // A copy, since a recursive call may add to these very origins.
    Origins origins = getOrigins(returned.get());
    for (const Call &call : callers[returned.getOwner()->getParentOp()]) {
      if (call.results.empty())
        continue;
      Value callResult = call.results[returned.getOperandNumber()];
      join(callResult, {.resources = origins.resources});
      for (unsigned position : origins.arguments)
        addEdge(call.arguments[position], callResult);
    }
  }

  void addEdge(Value from, Value to) {
    if (!edges.insert({from, to}).second)
      return;
    successors[from].push_back(to);
    result.predecessors[to].push_back(from);
    join(to, getOrigins(from));
  }

  const Origins &getOrigins(Value handle) {
    return getOrCreate<OriginsLattice>(handle)->getValue();
  }

  void join(Value handle, const Origins &origins) {
    if (getOrCreate<OriginsLattice>(handle)->join(origins) ==
        ChangeResult::Change)
      schedule(handle);
  }

  /// Has the solver visit the point that defines `handle`, once for all the
  /// handles that change there in the meantime.
  void schedule(Value handle) {
    (void)getOrCreate<OriginsLattice>(handle);
    Operation *op = handle.getDefiningOp();
    ProgramPoint *point = op ? getProgramPointAfter(op)
                             : getProgramPointBefore(handle.getParentBlock());
    auto [entry, isNew] = changed.try_emplace(point);
    entry->second.insert(handle);
    if (isNew)
      result.solver.enqueue({point, this});
  }

  HandleAnalysis &result;
  DenseMap<ProgramPoint *, SetVector<Value>> changed;
  DenseSet<std::pair<Value, Value>> edges;
  DenseMap<Value, SmallVector<Value, 2>> successors;
  DenseMap<Operation *, SmallVector<Call, 1>> callers;
  DenseSet<Value> callResults;
  /// Block arguments that some branch sets in a way we cannot follow.
  DenseSet<Value> produced;
};

HandleAnalysis::HandleAnalysis(ModuleOp module)
    : symbols(module), resources(module) {
  solver.load<Propagation>(*this);
  // No step of the propagation can fail.
  (void)solver.initializeAndRun(module);
}

const Origins &HandleAnalysis::getOrigins(Value handle) const {
  return solver.lookupState<OriginsLattice>(handle)->getValue();
}

ArrayRef<Value> HandleAnalysis::getPredecessors(Value handle) const {
  auto found = predecessors.find(handle);
  return found == predecessors.end() ? ArrayRef<Value>() : found->second;
}

} // namespace mlird::tf
