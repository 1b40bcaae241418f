//===- ControlFlow.cpp - Where ops send their operands --------------------===//

#include "passes/tf/Analysis/ControlFlow.h"

#include "passes/tf/IR/Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::tf {

//===----------------------------------------------------------------------===//
// Flows
//===----------------------------------------------------------------------===//

static bool isIdentity(Operation *op) {
  static constexpr StringLiteral names[] = {
      "builtin.unrealized_conversion_cast",
      "tensor.cast",
      "tf.Cast",
      "tf.Identity",
      "tf.IdentityN",
      "tf.PreventGradient",
      "tf.Snapshot",
      "tf.StopGradient"};
  return llvm::is_contained(names, op->getName().getStringRef()) &&
         llvm::equal(op->getOperands(), op->getResults(),
                     [](Value operand, Value result) {
                       return isHandle(operand) == isHandle(result);
                     });
}

/// Whether `op` picks one of two handles as a whole.
static bool isSelect(Operation *op) {
  if (!isa<arith::SelectOp>(op) && !isNamed(op, "tf.Select") &&
      !isNamed(op, "tf.SelectV2"))
    return false;
  if (op->getNumOperands() != 3 || op->getNumResults() != 1)
    return false;
  auto condition = dyn_cast<ShapedType>(op->getOperand(0).getType());
  return (!condition || (condition.hasRank() && condition.getRank() == 0)) &&
         isHandle(op->getOperand(1)) && isHandle(op->getOperand(2)) &&
         isHandle(op->getResult(0));
}

bool isForwarding(Operation *op) { return isIdentity(op) || isSelect(op); }

static OperandRange getYielded(Region &region) {
  return region.front().back().getOperands();
}

SmallVector<Flow> getFlows(Operation *op) {
  SmallVector<Flow> flows;
  // Position by position, each of `senders` reaches each of `receivers`.
  auto connect = [&](ArrayRef<OperandRange> senders,
                     ArrayRef<ValueRange> receivers) {
    for (OperandRange operands : senders)
      for (ValueRange values : receivers)
        for (size_t i = 0; i < operands.size(); ++i)
          if (isHandle(values[i]))
            flows.push_back({operands.getBase() + i, values[i]});
  };

  ValueRange results = op->getResults();
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](BranchOpInterface branch) {
        for (auto [index, block] : llvm::enumerate(op->getSuccessors())) {
          SuccessorOperands operands = branch.getSuccessorOperands(index);
          if (operands.getProducedOperandCount() == 0)
            connect({operands.getForwardedOperands()}, {block->getArguments()});
        }
      })
      .Case<IfRegionOp, CaseRegionOp, scf::IfOp, scf::IndexSwitchOp,
            scf::ExecuteRegionOp>([&](auto) {
        for (Region &region : op->getRegions())
          for (Block &block : region)
            if (isa<YieldOp, scf::YieldOp>(block.back()))
              connect({block.back().getOperands()}, {results});
      })
      .Case([&](WhileOp loop) { connect({loop.getInputs()}, {results}); })
      .Case([&](WhileRegionOp loop) {
        Region &condition = loop.getCondRegion(), &body = loop.getBodyRegion();
        connect({loop.getInputs(), getYielded(condition).drop_front(),
                 getYielded(body)},
                {condition.getArguments(), body.getArguments(), results});
      })
      .Case([&](scf::ForOp loop) {
        connect({loop.getInitArgs(), getYielded(loop.getRegion())},
                {loop.getRegionIterArgs(), results});
      })
      .Case([&](scf::WhileOp loop) {
        connect({loop.getInits(), getYielded(loop.getAfter())},
                {loop.getBeforeArguments()});
        connect({loop.getConditionOp().getArgs()},
                {loop.getAfterArguments(), results});
      })
      .Default([&](Operation *) {
        OperandRange operands = op->getOperands();
        if (isIdentity(op))
          connect({operands}, {results});
        else if (isSelect(op))
          connect({operands.slice(1, 1), operands.slice(2, 1)}, {results});
      });
  return flows;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

SmallVector<Call, 2> getCalls(Operation *op, const SymbolTable &symbols) {
  SmallVector<Call, 2> calls;
  auto add = [&](FlatSymbolRefAttr name, ValueRange arguments,
                 ValueRange results) {
    calls.push_back(
        {symbols.lookup<func::FuncOp>(name.getAttr()), arguments, results});
  };

  ValueRange results = op->getResults();
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](func::CallOp call) {
        add(call.getCalleeAttr(), call.getOperands(), results);
      })
      .Case<LegacyCallOp, PartitionedCallOp, StatefulPartitionedCallOp>(
          [&](auto call) { add(call.getFAttr(), call.getInputs(), results); })
      .Case([&](IfOp branch) {
        add(branch.getThenBranchAttr(), branch.getInputs(), results);
        add(branch.getElseBranchAttr(), branch.getInputs(), results);
      })
      .Case([&](CaseOp branch) {
        for (auto name : branch.getBranches().getAsRange<FlatSymbolRefAttr>())
          add(name, branch.getInputs(), results);
      })
      .Case([&](WhileOp loop) {
        add(loop.getCondAttr(), results, {});
        add(loop.getBodyAttr(), results, results);
      });

  if (llvm::any_of(calls, [&](Call &call) {
        return !call.callee || call.callee.isExternal() ||
               op->getParentWithTrait<OpTrait::SymbolTable>() !=
                   symbols.getOp();
      }))
    calls.clear();
  return calls;
}

void setCallees(Operation *op, ArrayRef<Attribute> callees) {
  auto callee = [&](size_t i) { return cast<FlatSymbolRefAttr>(callees[i]); };
  llvm::TypeSwitch<Operation *>(op)
      .Case(
          [&](CallOpInterface call) { call.setCalleeFromCallable(callee(0)); })
      .Case([&](IfOp branch) {
        branch.setThenBranchAttr(callee(0));
        branch.setElseBranchAttr(callee(1));
      })
      .Case([&](CaseOp branch) {
        branch.setBranchesAttr(ArrayAttr::get(op->getContext(), callees));
      })
      .Case([&](WhileOp loop) {
        loop.setCondAttr(callee(0));
        loop.setBodyAttr(callee(1));
      });
}

void forEachHandle(Operation *op, function_ref<void(Value)> visit) {
  auto visitAll = [&](ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isHandle))
      visit(value);
  };
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      visitAll(block.getArguments());
      for (Operation &nested : block)
        forEachHandle(&nested, visit);
    }
  }
  visitAll(op->getResults());
}

} // namespace mlird::tf
