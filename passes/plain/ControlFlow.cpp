//===- ControlFlow.cpp - Makes blocks of loops, branches and checks -------===//

#include "passes/codegen/Library/Tables.h"
#include "passes/codegen/ToLLVM/Messages.h"
#include "passes/lowering/Core/ShownValues.h"
#include "passes/plain/Builder.h"
#include "passes/plain/Steps.h"
#include "passes/workarounds/Workarounds.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Iterators.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::plain {

/// Moves the blocks of `region` before `after`, and gives the first. Calls
/// `leave` at the end of each that left the region, with what it passed.
static Block *inlineRegion(Builder &b, Region &region, Block *after,
                           function_ref<void(ValueRange)> leave) {
  if (region.empty())
    return after;
  OpBuilder::InsertionGuard guard(b);
  Block *entry = &region.front();
  for (Block &block : region) {
    Operation *exit = block.getTerminator();
    if (!isa<scf::YieldOp, scf::ConditionOp>(exit))
      continue;
    b.setInsertionPointToEnd(&block);
    leave(exit->getOperands());
    exit->erase();
  }
  after->getParent()->getBlocks().splice(after->getIterator(),
                                         region.getBlocks());
  return entry;
}

static Block *inlineBranch(Builder &b, Region &region, Block *after) {
  return inlineRegion(b, region, after, [&](ValueRange results) {
    cf::BranchOp::create(b, after, results);
  });
}

static void lower(Builder &b, scf::IfOp op, Block *after) {
  Block *first = inlineBranch(b, op.getThenRegion(), after);
  Block *second = inlineBranch(b, op.getElseRegion(), after);
  cf::CondBranchOp::create(b, op.getCondition(), first, second);
}

static void lower(Builder &b, scf::ExecuteRegionOp op, Block *after) {
  cf::BranchOp::create(b, inlineBranch(b, op.getRegion(), after));
}

static void lower(Builder &b, scf::IndexSwitchOp op, Block *after) {
  Word choice = b.toWord(op.getArg());
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    Value left = b.get(choice), right = b.get(b.word(value));
    Value matches = LLVM::ICmpOp::create(b, Predicate::eq, left, right);
    Block *here = b.getBlock(), *taken = inlineBranch(b, region, after);
    Block *next = b.createBlock(after);
    b.setInsertionPointToEnd(here);
    cf::CondBranchOp::create(b, matches, taken, next);
    b.setInsertionPointToEnd(next);
  }
  cf::BranchOp::create(b, inlineBranch(b, op.getDefaultRegion(), after));
}

static void lower(Builder &b, scf::WhileOp op, Block *after) {
  Block *body = op.getAfterBody();
  Block *head = inlineRegion(b, op.getBefore(), after, [&](ValueRange passed) {
    cf::CondBranchOp::create(b, passed.front(), body, passed.drop_front(),
                             after, passed.drop_front());
  });
  inlineRegion(b, op.getAfter(), after,
               [&](ValueRange next) { cf::BranchOp::create(b, head, next); });
  cf::BranchOp::create(b, head, op.getInits());
}

/// The loop's first block becomes its head, which only makes the test.
static void lower(Builder &b, scf::ForOp op, Block *after) {
  Type type = b.getStoredType(op.getStep().getType());
  Value end = b.castTo(type, op.getUpperBound());
  Value step = b.castTo(type, op.getStep());
  Predicate less = op.getUnsignedCmp() ? Predicate::ult : Predicate::slt;
  if (getConstantIntValue(op.getStep()).value_or(0) <= 0) {
    Value isEmpty = LLVM::ICmpOp::create(
        b, op.getUnsignedCmp() ? Predicate::uge : Predicate::sge,
        b.castTo(type, op.getLowerBound()), end);
    Value advances =
        LLVM::ICmpOp::create(b, less, LLVM::ZeroOp::create(b, type), step);
    b.require(b.either(isEmpty, advances), "the step must be positive");
  }
  Block *head = &op.getRegion().front(),
        *body = head->splitBlock(head->begin());
  Value counter = head->getArgument(0);
  SmallVector<Value> first = {op.getLowerBound()};
  llvm::append_range(first, op.getInitArgs());
  cf::BranchOp::create(b, head, first);

  b.setInsertionPointToEnd(head);
  // What a trip allocates on the stack ends with it, or a long loop would
  // crash.
  Value stack;
  if (!op.getRegion().getOps<memref::AllocaOp>().empty() &&
      llvm::none_of(op.getResultTypes(), llvm::IsaPred<BaseMemRefType>))
    stack = LLVM::StackSaveOp::create(b, b.getPointerType());
  Value now = b.castTo(type, counter);
  cf::CondBranchOp::create(b, LLVM::ICmpOp::create(b, less, now, end), body,
                           ValueRange(), after,
                           ValueRange(head->getArguments().drop_front()));
  inlineRegion(b, op.getRegion(), after, [&](ValueRange state) {
    if (stack)
      LLVM::StackRestoreOp::create(b, stack);
    SmallVector<Value> next = {
        b.castTo(counter.getType(), LLVM::AddOp::create(b, now, step))};
    llvm::append_range(next, state);
    cf::BranchOp::create(b, head, next);
  });
}

static void lower(Builder &b, cf::AssertOp op, Block *after) {
  Block *here = b.getBlock(), *failing = b.createBlock(after);
  codegen::Message message = codegen::composeMessage(b, op);
  SmallVector<Value> arguments = {
      b.get(b.word(codegen::tables::StatusCheckFailed)),
      b.getText(message.format)};
  arguments.append(message.values);
  arguments.resize(2 + lowering::maxShownValues, b.get(b.word(0)));
  b.call("fail", nullptr, arguments);
  LLVM::UnreachableOp::create(b);
  b.setInsertionPointToEnd(here);
  cf::CondBranchOp::create(b, op.getArg(), after, failing);
}

static bool isStructured(Operation *op) {
  return isa<scf::IfOp, scf::ExecuteRegionOp, scf::IndexSwitchOp, scf::WhileOp,
             scf::ForOp, cf::AssertOp>(op);
}

LogicalResult lowerControlFlow(ModuleOp module) {
  if (failed(workarounds::repairControlFlow(module)) ||
      failed(workarounds::lowerAllocaScopes(module)))
    return failure();
  // From the end, so that no op is moved by more than one split.
  SmallVector<Operation *> ops;
  WalkResult walk = module.walk<WalkOrder::PostOrder, ReverseIterator>(
      [&](Operation *op) -> WalkResult {
        if (!isStructured(op))
          return success();
        ops.push_back(op);
        Operation *parent = op->getParentOp();
        if (isStructured(parent) || isa<FunctionOpInterface>(parent))
          return success();
        return parent->emitOpError("cannot be made into native code");
      });
  if (walk.wasInterrupted())
    return failure();
  Builder b(module);
  for (Operation *op : ops) {
    b.startAt(op);
    Block *before = op->getBlock(), *after = before->splitBlock(op);
    for (Value result : op->getResults())
      result.replaceAllUsesWith(
          after->addArgument(result.getType(), result.getLoc()));
    b.setInsertionPointToEnd(before);
    TypeSwitch<Operation *>(op)
        .Case<scf::IfOp, scf::ExecuteRegionOp, scf::IndexSwitchOp, scf::WhileOp,
              scf::ForOp, cf::AssertOp>(
            [&](auto known) { lower(b, known, after); });
    op->erase();
  }
  return success();
}

} // namespace mlird::plain
