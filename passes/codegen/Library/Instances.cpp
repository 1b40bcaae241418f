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
// A function that C calls keeps its signature, and passes a null instance.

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

class InstancePasser {
public:
  InstancePasser(ModuleOp module, RuntimeLinker &runtime)
      : module(module), runtime(runtime), subjects(module, "mlird.subject.") {}

  void addParameters();
  void rewriteCalls();
  Value getInstance(ImplicitLocOpBuilder &b) const;

private:
  Value getSubject(ImplicitLocOpBuilder &b);

  ModuleOp module;
  RuntimeLinker &runtime;
  /// The names of the functions that take an instance.
  DenseSet<StringAttr> takers;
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
  auto functions = module.getOps<LLVM::LLVMFuncOp>();
  if (llvm::none_of(functions, [](LLVM::LLVMFuncOp function) {
        return function->hasAttr(frameBytesAttribute);
      }))
    return;
  Type pointer = LLVM::LLVMPointerType::get(module.getContext());
  for (auto function : functions) {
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

Value InstancePasser::getInstance(ImplicitLocOpBuilder &b) const {
  auto function =
      b.getBlock()->getParent()->getParentOfType<LLVM::LLVMFuncOp>();
  if (function && takers.contains(function.getSymNameAttr()))
    return function.getArguments().back();
  return LLVM::ZeroOp::create(b, b.getType<LLVM::LLVMPointerType>());
}

Value InstancePasser::getSubject(ImplicitLocOpBuilder &b) {
  std::string node = getNodeName(b.getLoc());
  return subjects.getAddress(b, node.empty() ? "" : "node '" + node + "': ");
}

void InstancePasser::rewriteCalls() {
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
    StringRef replacement = llvm::StringSwitch<StringRef>(callee)
                                .Case(allocateName, "allocate")
                                .Case(freeName, "release")
                                .Case(failName, "fail")
                                .Default("");
    if (replacement.empty())
      continue;
    SmallVector<Value> arguments = {getInstance(b)};
    llvm::append_range(arguments, call.getArgOperands());
    if (callee == allocateName)
      arguments.push_back(getSubject(b));
    call->replaceAllUsesWith(runtime.call(b, replacement, arguments));
    call.erase();
  }
  for (auto function : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>()))
    if (llvm::is_contained({allocateName, freeName, failName},
                           function.getName()))
      function.erase();
}

/// All callers of the PREFIX_NAME functions share one state, so they take
/// turns.
static void lockOwnState(ModuleOp module, const State &state,
                         RuntimeLinker &runtime) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal() || isInternal(function))
      continue;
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
  passer.rewriteCalls();
  FailureOr<State> state =
      gatherState(module, runtime, [&](ImplicitLocOpBuilder &b) {
        return passer.getInstance(b);
      });
  if (failed(state))
    return failure();
  if (state->own)
    lockOwnState(module, *state, runtime);
  if (failed(exportInstances(module, *state, runtime)))
    return failure();
  if (SymbolTable::symbolKnownUseEmpty(state->initializer, module))
    state->initializer.erase();
  return runtime.link();
}

} // namespace mlird::codegen
