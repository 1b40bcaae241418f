//===- UnrollLoops.cpp - Unrolls all loops of a program -------------------===//
//
// Callees and inner loops come first, so a body is measured as it will be. A
// loop that has no count yet is looked at again in each copy that is made of
// it.
//
//===----------------------------------------------------------------------===//

#include "passes/loops/Transforms/Unroll.h"

using namespace mlir;

namespace mlird::loops {
namespace {

constexpr StringLiteral factorName = "mlird.unroll";

// Notes on loops, which copies inherit. Both are gone when the pass ends.
/// The loop holds copies, and is not to be unrolled again.
constexpr StringLiteral doneName = "mlird.unrolled";
/// Why the loop stays.
constexpr StringLiteral reasonName = "mlird.not_unrolled";

class ProgramUnroller {
public:
  ProgramUnroller(Program &program, LoopBuilder &dialect,
                  const UnrollOptions &options)
      : program(program), dialect(dialect), options(options) {}

  void run(bool remarks);

private:
  void visitFunction(func::FuncOp function, unsigned depth);
  void visitRegions(Operation *op);
  Values visit(Operation *op, bool isCopy);
  void eraseUnusedFunctions();
  void finish(bool remarks);

  Program &program;
  LoopBuilder &dialect;
  const UnrollOptions &options;
  CopyLog log;
  DenseSet<Operation *> visited;
  bool changed = false;
};

} // namespace

static bool isValidFactor(int64_t factor) {
  return factor >= 1 || factor == UnrollOptions::inFull;
}

/// 0, which is not valid, if the attribute is not a 64-bit integer.
static int64_t getFactor(Operation *loop, const UnrollOptions &options) {
  Attribute attribute = loop->getDiscardableAttr(factorName);
  if (!attribute)
    return options.factor;
  auto integer = dyn_cast<IntegerAttr>(attribute);
  if (!integer || integer.getType().isInteger(1))
    return 0;
  return integer.getType().isUnsignedInteger()
             ? integer.getValue().getLimitedValue(INT64_MAX)
             : integer.getValue().trySExtValue().value_or(0);
}

void ProgramUnroller::visitFunction(func::FuncOp function, unsigned depth) {
  if (depth > maxCallDepth || !visited.insert(function).second)
    return;
  SetVector<func::FuncOp> callees;
  function.walk(
      [&](Operation *op) { callees.insert_range(program.getReferenced(op)); });
  for (func::FuncOp callee : callees)
    visitFunction(callee, depth + 1);
  visitRegions(function);
}

void ProgramUnroller::visitRegions(Operation *op) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation &inner : llvm::make_early_inc_range(block))
        if (inner.getNumRegions() != 0 && !isa<func::FuncOp>(inner))
          visit(&inner, /*isCopy=*/false);
}

Values ProgramUnroller::visit(Operation *op, bool isCopy) {
  visitRegions(op);
  std::optional<Loop> loop = program.getSemantics().matchLoop(op);
  if (!loop || op->hasAttr(doneName))
    return Values(op->getResults());

  // A copied loop counts as what replaces it, and no longer as itself.
  int64_t replacedOps = 0;
  if (isCopy)
    op->walk([&](Operation *inner) {
      replacedOps += !inner->hasTrait<OpTrait::IsTerminator>();
    });
  UnrollOptions own = options;
  own.factor = getFactor(op, options);
  UnrollResult result =
      unrollLoop(*loop, own, program, dialect, log,
                 [&](Operation *copy) { return visit(copy, /*isCopy=*/true); });
  if (auto *reason = std::get_if<std::string>(&result)) {
    op->setAttr(reasonName, StringAttr::get(op->getContext(), *reason));
    return Values(op->getResults());
  }
  changed = true;
  log.ops -= replacedOps;
  auto &[results, holder] = std::get<Unrolled>(result);
  if (holder)
    holder->setAttr(doneName, UnitAttr::get(holder->getContext()));
  return results;
}

void ProgramUnroller::eraseUnusedFunctions() {
  DenseMap<Operation *, unsigned> uses;
  program.getRoot()->walk([&](Operation *op) {
    for (func::FuncOp function : program.getReferenced(op))
      ++uses[function];
  });
  SmallVector<Operation *> unused;
  auto consider = [&](func::FuncOp function) {
    if (function.isPrivate() && uses[function] == 0)
      unused.push_back(function);
  };
  for (Operation *function : log.bypassed)
    consider(cast<func::FuncOp>(function));
  for (size_t next = 0; next < unused.size(); ++next)
    unused[next]->walk([&](Operation *op) {
      for (func::FuncOp callee : program.getReferenced(op)) {
        --uses[callee];
        consider(callee);
      }
    });
  for (Operation *function : unused)
    program.getSymbols()
        .getSymbolTable(function->getParentOp())
        .erase(function);
}

void ProgramUnroller::finish(bool remarks) {
  DenseSet<std::pair<Attribute, Attribute>> said;
  program.getRoot()->walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::ConstantLike>()) {
      if (changed && op->use_empty())
        op->erase();
      return;
    }
    if (op->getNumRegions() == 0)
      return;
    op->removeDiscardableAttr(doneName);
    auto reason =
        dyn_cast_if_present<StringAttr>(op->removeDiscardableAttr(reasonName));
    if (reason && remarks &&
        said.insert({LocationAttr(op->getLoc()), reason}).second)
      emitRemark(op->getLoc()) << "the loop stays: " << reason.getValue();
  });
}

void ProgramUnroller::run(bool remarks) {
  SmallVector<func::FuncOp> functions;
  program.getRoot()->walk(
      [&](func::FuncOp function) { functions.push_back(function); });
  for (func::FuncOp function : functions)
    visitFunction(function, 0);
  if (!isa<func::FuncOp>(program.getRoot()))
    visitRegions(program.getRoot());
  if (!log.bypassed.empty())
    eraseUnusedFunctions();
  finish(remarks);
}

LogicalResult unrollLoops(Program &program, LoopBuilder &dialect,
                          const UnrollOptions &options, bool remarks) {
  constexpr StringLiteral rule = " must be at least 1, or -1 for in full, not ";
  Operation *root = program.getRoot();
  if (!isValidFactor(options.factor))
    return emitError(root->getLoc()) << "factor" << rule << options.factor;
  bool isValid = true;
  root->walk([&](Operation *op) {
    if (program.getSemantics().matchLoop(op) &&
        !isValidFactor(getFactor(op, options))) {
      emitError(op->getLoc()) << factorName << rule << op->getAttr(factorName);
      isValid = false;
    }
  });
  if (isValid)
    ProgramUnroller(program, dialect, options).run(remarks);
  return success(isValid);
}

} // namespace mlird::loops
