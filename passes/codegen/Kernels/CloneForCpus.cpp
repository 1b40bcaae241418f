//===- CloneForCpus.cpp - Copies functions for newer CPUs -----------------===//

// The copies for one CPU call each other, so a call makes one choice:
//
//   func @main() {            func @main() {
//     call @kernel()     =>     if (call @mlird.cpu_level() >= 1) call
//     @main.v3()
//   }                           else call @main.baseline()
//                             }
//                             func @main.v3() { call @kernel.v3() }
//                             func @main.baseline() { call @kernel() }
//
// Only a large kernel has further copies. @main.v3 then calls @kernel.best,
// which chooses among them.

#include "passes/codegen/Kernels/Steps.h"
#include "passes/codegen/Target/Settings.h"
#include "passes/codegen/Target/Variants.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// With fewer trips, the call itself takes most of the time.
constexpr uint64_t minTrips = 512;
/// Stands for the trips of a loop, or for all of an op's dynamic sizes.
constexpr int64_t usualTrips = 32;

struct Function {
  func::FuncOp op;
  /// Of its own ops, up to `minTrips`.
  uint64_t trips = 0;
  /// The scalar ops that its linalg ops run in one call, and how many those
  /// are.
  double work = 0, linalgOps = 0;
  /// How often it runs, if each of its callers runs once.
  double calls = 0;
  SmallVector<Function *> callers, callees;
  /// Whether code that knows nothing of the copies may call it.
  bool isEntry = false;
  /// By variant, as far as it has them.
  SmallVector<func::FuncOp, 2> copies;
  /// What code for any variant calls.
  func::FuncOp best;
};

} // namespace

/// Up to `minTrips`, which also stands for a number that is not known.
static uint64_t countTrips(Operation *op) {
  auto multiply = [](ArrayRef<int64_t> extents) {
    uint64_t trips = 1;
    for (int64_t extent : extents)
      trips = std::min(trips * std::min(uint64_t(extent), minTrips), minTrips);
    return trips;
  };
  if (auto linalg = dyn_cast<linalg::LinalgOp>(op))
    return multiply(linalg.getStaticLoopRanges());
  if (isa<LoopLikeOpInterface>(op) || op->getNumSuccessors() > 0)
    return minTrips;
  for (Type type : op->getResultTypes())
    if (auto vector = dyn_cast<VectorType>(type))
      return multiply(vector.getShape());
  return 0;
}

/// How often `op` runs in one call of its function.
static double estimateRuns(Operation *op) {
  double runs = 1;
  for (auto loop = op->getParentOfType<LoopLikeOpInterface>(); loop;
       loop = loop->getParentOfType<LoopLikeOpInterface>()) {
    auto counted = dyn_cast<scf::ForOp>(*loop);
    std::optional<int64_t> end =
        counted ? getConstantIntValue(counted.getUpperBound()) : std::nullopt;
    runs *= double(std::max<int64_t>(end.value_or(usualTrips), 0));
  }
  return runs;
}

static double estimateWork(linalg::LinalgOp op) {
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  double work = ShapedType::isStaticShape(extents) ? 1 : usualTrips;
  for (int64_t extent : llvm::make_filter_range(extents, ShapedType::isStatic))
    work *= double(extent);
  return work * double(op.getBlock()->getOperations().size()) *
         estimateRuns(op);
}

static std::vector<Function> findFunctions(ModuleOp module) {
  std::vector<Function> functions;
  for (auto op : module.getOps<func::FuncOp>())
    if (!op.isExternal())
      functions.push_back({.op = op, .isEntry = op.isPublic()});
  DenseMap<StringAttr, Function *> byName;
  for (Function &function : functions)
    byName[function.op.getSymNameAttr()] = &function;
  for (Function &function : functions) {
    function.op.walk([&](Operation *op) {
      function.trips = std::min(function.trips + countTrips(op), minTrips);
      if (auto linalg = dyn_cast<linalg::LinalgOp>(op)) {
        function.work += estimateWork(linalg);
        ++function.linalgOps;
      } else if (auto call = dyn_cast<func::CallOp>(op)) {
        if (Function *callee = byName.lookup(call.getCalleeAttr().getAttr())) {
          function.callees.push_back(callee);
          callee->callers.push_back(&function);
          callee->calls += estimateRuns(call);
        }
      } else if (auto address = dyn_cast<func::ConstantOp>(op)) {
        if (Function *callee = byName.lookup(address.getValueAttr().getAttr()))
          callee->isEntry = true;
      }
    });
  }
  return functions;
}

/// The busy functions, their callers up to an entry, and what these call.
static SetVector<Function *> chooseFunctions(MutableArrayRef<Function> all) {
  SetVector<Function *> chosen;
  for (Function &function : all) {
    uint64_t trips = function.trips;
    for (Function *callee : function.callees)
      trips += callee->isEntry ? 0 : callee->trips;
    if (trips >= minTrips)
      chosen.insert(&function);
  }
  // The list grows on the way.
  for (size_t number = 0; number < chosen.size(); ++number)
    if (!chosen[number]->isEntry)
      chosen.insert_range(chosen[number]->callers);
  for (size_t number = 0; number < chosen.size(); ++number)
    for (Function *callee : chosen[number]->callees)
      if (callee->trips > 0)
        chosen.insert(callee);
  return chosen;
}

/// Which registers hold a vector argument depends on the CPU, so caller and
/// callee must be compiled for the same one.
static bool passesVectors(ModuleOp module) {
  auto hasVector = [](Type type) {
    return type
        .walk<WalkOrder::PreOrder>([](Type part) {
          if (isa<BaseMemRefType>(part))
            return WalkResult::skip();
          return isa<VectorType>(part) ? WalkResult::interrupt()
                                       : WalkResult::advance();
        })
        .wasInterrupted();
  };
  auto check = [&](Operation *op) {
    bool passes = false;
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      passes = llvm::any_of(function.getArgumentTypes(), hasVector) ||
               llvm::any_of(function.getResultTypes(), hasVector);
    else if (isa<CallOpInterface>(op))
      passes = llvm::any_of(op->getOperandTypes(), hasVector) ||
               llvm::any_of(op->getResultTypes(), hasVector);
    return passes ? WalkResult::interrupt() : WalkResult::advance();
  };
  return module.walk(check).wasInterrupted();
}

/// Puts `copy` into the module as a private function for `cpu`.
static void insertCopy(func::FuncOp copy, StringRef suffix, StringRef cpu,
                       SymbolTable &symbols) {
  copy.setName((copy.getName() + suffix).str());
  copy.setPrivate();
  copy->removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
  copy->setAttr(cpuAttribute, StringAttr::get(copy.getContext(), cpu));
  symbols.insert(copy);
}

/// Calls the last of `choices` that a CPU of this `level` can run. The first
/// needs the level `least`, and each other one more.
static ValueRange callBest(ImplicitLocOpBuilder &b,
                           ArrayRef<func::FuncOp> choices, int64_t least,
                           Value level, ValueRange arguments) {
  auto call = [&](func::FuncOp callee) {
    return func::CallOp::create(b, callee, arguments).getResults();
  };
  if (choices.size() == 1)
    return call(choices.front());
  Value needed =
      arith::ConstantIntOp::create(b, least + std::ssize(choices) - 1, 32);
  Value canRun =
      arith::CmpIOp::create(b, arith::CmpIPredicate::uge, level, needed);
  func::FuncOp best = choices.back();
  auto branch = scf::IfOp::create(b, best.getResultTypes(), canRun,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(b, call(best));
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(
      b, callBest(b, choices.drop_back(), least, level, arguments));
  return branch.getResults();
}

/// Gives `chooser`, which has no body, one that calls the best of `choices`.
static void fillChooser(func::FuncOp chooser, ArrayRef<func::FuncOp> choices,
                        int64_t least, LLVM::LLVMFuncOp check) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(chooser.getLoc(),
                                            chooser.addEntryBlock());
  Value level = LLVM::CallOp::create(b, check, ValueRange()).getResult();
  func::ReturnOp::create(
      b, callBest(b, choices, least, level, chooser.getArguments()));
}

static void addCopies(Function &function, LLVM::LLVMFuncOp check,
                      SymbolTable &symbols) {
  double work = function.work * std::max(function.calls, 1.0) /
                std::max(function.linalgOps, 1.0);
  for (const Variant &variant : getVariants())
    if (work >= variant.minWork || function.copies.empty())
      insertCopy(function.copies.emplace_back(function.op.clone()),
                 variant.suffix, variant.cpu, symbols);
  function.best = function.copies.front();
  if (function.copies.size() == 1)
    return;
  function.best = function.op.cloneWithoutRegions();
  insertCopy(function.best, ".best", getVariants().front().cpu, symbols);
  fillChooser(function.best, function.copies, /*least=*/1, check);
}

/// Makes the original the baseline's copy, or else moves its body into one.
static void keepForBaseline(Function &function, StringRef cpu,
                            LLVM::LLVMFuncOp check, SymbolTable &symbols) {
  Builder b(function.op);
  if (!function.isEntry)
    return function.op->setAttr(cpuAttribute, b.getStringAttr(cpu));
  func::FuncOp baseline = function.op.cloneWithoutRegions();
  baseline.getBody().takeBody(function.op.getBody());
  insertCopy(baseline, ".baseline", cpu, symbols);
  // Or its stack frame would be set up on every CPU.
  baseline->setAttr("passthrough", b.getStrArrayAttr({"noinline"}));
  fillChooser(function.op, {baseline, function.best}, /*least=*/0, check);
}

LogicalResult cloneForCpus(ModuleOp module) {
  FailureOr<Targets> targets = Targets::find(module);
  if (failed(targets))
    return failure();
  if (!targets->hasVariants() || hasCpuCheck(module))
    return success();
  std::vector<Function> functions = findFunctions(module);
  SetVector<Function *> chosen = chooseFunctions(functions);
  if (llvm::none_of(chosen, [](Function *one) { return one->isEntry; }) ||
      passesVectors(module))
    return success();

  LLVM::LLVMFuncOp check = addCpuCheck(module);
  SymbolTable symbols(module);
  DenseMap<StringAttr, func::FuncOp> best;
  for (Function *function : chosen) {
    addCopies(*function, check, symbols);
    keepForBaseline(*function, targets->getBaseline().cpu, check, symbols);
    best[function->op.getSymNameAttr()] = function->best;
  }
  for (Function *function : chosen)
    for (func::FuncOp copy : function->copies)
      copy.walk([&](func::CallOp call) {
        if (func::FuncOp callee = best.lookup(call.getCalleeAttr().getAttr()))
          call.setCallee(callee.getName());
      });
  return success();
}

} // namespace mlird::codegen
