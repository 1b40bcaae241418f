//===- Instances.cpp - Makes the code work for an instance ----------------===//

// Each function takes the instance as its last argument, and uses the runtime
// for its buffers, its state and its failures:
//
//   llvm.func internal @f(%n: i64) {
//     %0 = llvm.call @_mlir_memref_to_llvm_alloc(%n)
//   =>
//   llvm.func internal @f(%n: i64, %instance: !llvm.ptr) {
//     %0 = llvm.call @mlird.runtime.allocate(%instance, %n, "node 'relu': ")
//
// A function that C calls keeps its signature. It passes the object's spare
// instance, or null if the code needs none.

#include "passes/codegen/Library/Exports.h"
#include "passes/codegen/Library/Invokers.h"
#include "passes/codegen/Library/State.h"
#include "passes/codegen/Library/Steps.h"
#include "passes/codegen/Nodes/NodeName.h"
#include "passes/codegen/Nodes/Strings.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// What finalize-memref-to-llvm calls.
constexpr StringLiteral allocateName = "_mlir_memref_to_llvm_alloc";
constexpr StringLiteral freeName = "_mlir_memref_to_llvm_free";

/// A function of the runtime that a call stands for.
struct Replacement {
  StringLiteral callee, name;
  bool takesInstance = true, takesSubject = false;
};

constexpr Replacement replacements[] = {
    {allocateName, "allocate", true, true},
    {freeName, "release"},
    {failName, "fail"},
    {shareName, "share"},
    {borrowName, "borrow", true, true},
    {giveBackName, "giveBack"},
    {allocateResultName, "allocateResult", true, true},
    {placeResultName, "placeResult", false},
    {moveResultName, "moveResult", false},
    {findOutputName, "findOutput"}};

class InstancePasser {
public:
  InstancePasser(ModuleOp module, RuntimeLinker &runtime)
      : module(module), runtime(runtime), subjects(module, "mlird.subject.") {}

  void addParameters();
  void lendSpare(int64_t scratchBytes);
  void locateScratch();
  LogicalResult rewriteCalls();
  Value getInstance(ImplicitLocOpBuilder &b) const;

private:
  Value getSubject(ImplicitLocOpBuilder &b);

  ModuleOp module;
  RuntimeLinker &runtime;
  /// The names of the functions that take an instance.
  DenseSet<StringAttr> takers;
  /// The spare instance, in each function that C calls.
  DenseMap<Operation *, Value> spares;
  StringPool subjects;
};

} // namespace

static bool isInternal(LLVM::LLVMFuncOp function) {
  return function.getLinkage() == LLVM::Linkage::Internal;
}

/// An op that has attributes for its arguments has them for each.
template <typename Op>
static void appendEmptyAttributes(Op op) {
  if (ArrayAttr old = op.getArgAttrsAttr()) {
    SmallVector<Attribute> attributes(old.getValue());
    attributes.push_back(DictionaryAttr::get(op.getContext()));
    op.setArgAttrsAttr(ArrayAttr::get(op.getContext(), attributes));
  }
}

/// Only a module with invokers is known to call its functions by name alone.
void InstancePasser::addParameters() {
  if (!hasInvokers(module))
    return;
  Type pointer = LLVM::LLVMPointerType::get(module.getContext());
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (!isInternal(function) || function.isExternal())
      continue;
    // Upstream's insertArgument fails on a function that returns nothing.
    function.front().addArgument(pointer, function.getLoc());
    function.setFunctionType(LLVM::LLVMFunctionType::get(
        function.getFunctionType().getReturnType(),
        llvm::to_vector(function.front().getArgumentTypes())));
    appendEmptyAttributes(function);
    takers.insert(function.getSymNameAttr());
  }
}

static auto getExported(ModuleOp module) {
  return llvm::make_filter_range(
      module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp function) {
        return !function.isExternal() && !isInternal(function);
      });
}

void InstancePasser::lendSpare(int64_t scratchBytes) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  runtime.callAtUnload(b, "dropSpare");
  for (LLVM::LLVMFuncOp function : getExported(module)) {
    b.setInsertionPointToStart(&function.front());
    Value bytes =
        LLVM::ConstantOp::create(b, b.getI64IntegerAttr(scratchBytes));
    Value spare = runtime.call(b, "takeSpare", bytes).getResult();
    spares[function] = spare;
    for (auto exit : function.getOps<LLVM::ReturnOp>()) {
      b.setInsertionPoint(exit);
      runtime.call(b, "keepSpare", spare);
    }
  }
}

void InstancePasser::locateScratch() {
  module.walk([&](LLVM::AddressOfOp use) {
    if (use.getGlobalName() != scratchName)
      return;
    ImplicitLocOpBuilder b(use.getLoc(), use);
    use->replaceAllUsesWith(runtime.call(b, "getScratch", getInstance(b)));
    use.erase();
  });
}

Value InstancePasser::getInstance(ImplicitLocOpBuilder &b) const {
  auto function =
      b.getBlock()->getParent()->getParentOfType<LLVM::LLVMFuncOp>();
  if (function && takers.contains(function.getSymNameAttr()))
    return function.getArguments().back();
  if (Value spare = spares.lookup(function))
    return spare;
  return LLVM::ZeroOp::create(b, b.getType<LLVM::LLVMPointerType>());
}

Value InstancePasser::getSubject(ImplicitLocOpBuilder &b) {
  std::string node = getNodeName(b.getLoc());
  return subjects.getAddress(b, node.empty() ? "" : "node '" + node + "': ");
}

static const Replacement *findReplacement(StringRef callee) {
  for (const Replacement &replacement : replacements)
    if (replacement.callee == callee)
      return &replacement;
  return nullptr;
}

LogicalResult InstancePasser::rewriteCalls() {
  SmallVector<LLVM::CallOp> calls;
  module.walk([&](LLVM::CallOp call) {
    if (call.getCallee())
      calls.push_back(call);
  });
  for (LLVM::CallOp call : calls) {
    ImplicitLocOpBuilder b(call.getLoc(), call);
    StringAttr callee = call.getCalleeAttr().getAttr();
    if (takers.contains(callee)) {
      call.getCalleeOperandsMutable().append(getInstance(b));
      appendEmptyAttributes(call);
      continue;
    }
    const Replacement *replacement = findReplacement(callee);
    if (!replacement)
      continue;
    SmallVector<Value> arguments;
    if (replacement->takesInstance)
      arguments.push_back(getInstance(b));
    llvm::append_range(arguments, call.getArgOperands());
    if (replacement->takesSubject)
      arguments.push_back(getSubject(b));
    LLVM::CallOp replaced = runtime.call(b, replacement->name, arguments);
    if (!llvm::equal(replaced.getResultTypes(), call.getResultTypes()))
      return call.emitOpError("has other results than the runtime's function");
    call->replaceAllUsesWith(replaced);
    call.erase();
  }
  for (auto function : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>()))
    if (findReplacement(function.getName()))
      function.erase();
  return success();
}

/// All callers of the PREFIX_NAME functions share one state, so they take
/// turns.
static void lockOwnState(ModuleOp module, const State &state,
                         RuntimeLinker &runtime) {
  for (LLVM::LLVMFuncOp function : getExported(module)) {
    auto b = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(),
                                                &function.front());
    runtime.call(b, "lock",
                 {LLVM::AddressOfOp::create(b, state.own),
                  LLVM::AddressOfOp::create(b, state.initializer)});
    for (auto exit : function.getOps<LLVM::ReturnOp>()) {
      b.setInsertionPoint(exit);
      runtime.call(b, "unlock", {});
    }
  }
}

LogicalResult addInstances(ModuleOp module) {
  if (RuntimeLinker::isLinkedInto(module))
    return emitError(module.getLoc(), "the module already has its runtime");
  for (Operation &op : module.getOps())
    if (!isa_and_present<LLVM::LLVMDialect>(op.getDialect()))
      return op.emitOpError("must be converted to the LLVM dialect first");

  RuntimeLinker runtime(module);
  InstancePasser passer(module, runtime);
  passer.addParameters();
  Needs needs = {.sharesLoops = module.lookupSymbol(shareName) != nullptr};
  auto scratch = module.lookupSymbol<LLVM::GlobalOp>(scratchName);
  if (auto array =
          scratch ? dyn_cast<LLVM::LLVMArrayType>(scratch.getType()) : nullptr)
    needs.scratchBytes = int64_t(array.getNumElements());
  if (scratch || module.lookupSymbol(borrowName))
    passer.lendSpare(needs.scratchBytes);
  if (scratch) {
    passer.locateScratch();
    scratch.erase();
  }
  if (failed(passer.rewriteCalls()))
    return failure();
  FailureOr<State> state =
      gatherState(module, runtime, [&](ImplicitLocOpBuilder &b) {
        return passer.getInstance(b);
      });
  if (failed(state))
    return failure();
  if (state->own)
    lockOwnState(module, *state, runtime);
  if (failed(exportInstances(module, *state, needs, runtime)))
    return failure();
  if (SymbolTable::symbolKnownUseEmpty(state->initializer, module))
    state->initializer.erase();
  return runtime.link();
}

} // namespace mlird::codegen
