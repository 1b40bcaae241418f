//===- CloneForCpus.cpp - Copies functions for newer CPUs -----------------===//

// The copies for one CPU call each other, so the choice is made once a call:
//
//   func @main() {            func @main() {
//     call @kernel()     =>     if (call @mlird.cpu_level() >= 1) call
//     @main.v3()
//   }                           else call @main.baseline()
//                             }
//                             func @main.v3() { call @kernel.v3() }
//                             func @main.baseline() { call @kernel() }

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

struct Function {
  func::FuncOp op;
  /// Of its own ops, up to `minTrips`.
  uint64_t trips = 0;
  SmallVector<Function *> callers, callees;
  /// Whether code that knows nothing of the copies may call it.
  bool isEntry = false;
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
      if (auto call = dyn_cast<func::CallOp>(op)) {
        if (Function *callee = byName.lookup(call.getCalleeAttr().getAttr())) {
          function.callees.push_back(callee);
          callee->callers.push_back(&function);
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

/// Returns the copy of each of `functions`, by the original's name.
static DenseMap<StringAttr, func::FuncOp>
copyFor(const Variant &variant, ArrayRef<Function *> functions,
        SymbolTable &symbols) {
  DenseMap<StringAttr, func::FuncOp> copies;
  for (Function *function : functions) {
    func::FuncOp copy = function->op.clone();
    insertCopy(copy, variant.suffix, variant.cpu, symbols);
    copies[function->op.getSymNameAttr()] = copy;
  }
  for (func::FuncOp copy : llvm::make_second_range(copies))
    copy.walk([&](func::CallOp call) {
      if (func::FuncOp callee = copies.lookup(call.getCalleeAttr().getAttr()))
        call.setCallee(callee.getName());
    });
  return copies;
}

/// Calls the last of `choices` that a CPU of this `level` can run.
static ValueRange callBest(ImplicitLocOpBuilder &b,
                           ArrayRef<func::FuncOp> choices, Value level,
                           ValueRange arguments) {
  auto call = [&](func::FuncOp callee) {
    return func::CallOp::create(b, callee, arguments).getResults();
  };
  if (choices.size() == 1)
    return call(choices.front());
  Value needed = arith::ConstantIntOp::create(b, std::ssize(choices) - 1, 32);
  Value canRun =
      arith::CmpIOp::create(b, arith::CmpIPredicate::uge, level, needed);
  func::FuncOp best = choices.back();
  auto branch = scf::IfOp::create(b, best.getResultTypes(), canRun,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(b, call(best));
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, callBest(b, choices.drop_back(), level, arguments));
  return branch.getResults();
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
  auto copies = llvm::map_to_vector(getVariants(), [&](const Variant &variant) {
    return copyFor(variant, chosen.getArrayRef(), symbols);
  });
  StringRef baselineCpu = targets->getBaseline().cpu;
  for (Function *function : chosen) {
    func::FuncOp original = function->op;
    ImplicitLocOpBuilder b(original.getLoc(), original.getContext());
    if (!function->isEntry) {
      original->setAttr(cpuAttribute, b.getStringAttr(baselineCpu));
      continue;
    }
    SmallVector<func::FuncOp> choices = {original.cloneWithoutRegions()};
    choices.front().getBody().takeBody(original.getBody());
    insertCopy(choices.front(), ".baseline", baselineCpu, symbols);
    // Or its stack frame would be set up on every CPU.
    choices.front()->setAttr("passthrough", b.getStrArrayAttr({"noinline"}));
    for (const auto &byName : copies)
      choices.push_back(byName.lookup(original.getSymNameAttr()));
    b.setInsertionPointToStart(original.addEntryBlock());
    Value level = LLVM::CallOp::create(b, check, ValueRange()).getResult();
    func::ReturnOp::create(
        b, callBest(b, choices, level, original.getArguments()));
  }
  return success();
}

} // namespace mlird::codegen
