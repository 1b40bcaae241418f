//===- State.cpp - Moves mutable globals into one block -------------------===//

#include "passes/codegen/Library/State.h"

#include "passes/codegen/Memory/Steps.h"
#include "passes/codegen/Target/Settings.h"

#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// LLVM takes more than linear time on a longer function.
constexpr size_t fillsPerFunction = 200;

struct Variable {
  LLVM::GlobalOp global;
  SmallVector<LLVM::AddressOfOp> uses;
  int64_t offset = 0, bytes = 0;
  /// The size of the constant whose copies are its first value. Zero for zeros.
  int64_t patternBytes = 0;
};

} // namespace

/// Only hand-written LLVM has a mutable global that must stay where it is.
static SmallVector<Variable, 0> findVariables(ModuleOp module) {
  DenseMap<StringAttr, SmallVector<LLVM::AddressOfOp>> uses;
  module.walk([&](LLVM::AddressOfOp use) {
    uses[use.getGlobalNameAttr().getAttr()].push_back(use);
  });
  auto isInFunction = [](LLVM::AddressOfOp use) {
    return use->getParentOfType<LLVM::LLVMFuncOp>() != nullptr;
  };
  SmallVector<Variable, 0> variables;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    auto found = uses.find(global.getSymNameAttr());
    if (!global.getConstant() && found != uses.end() &&
        global.getLinkage() == LLVM::Linkage::Private &&
        !global.getThreadLocal_() && !global.getSection() &&
        llvm::all_of(found->second, isInFunction))
      variables.push_back({global, found->second});
  }
  return variables;
}

static bool startsAsZeros(LLVM::GlobalOp global) {
  if (Block *body = global.getInitializerBlock())
    return isa<LLVM::UndefOp, LLVM::PoisonOp, LLVM::ZeroOp>(body->front()) &&
           body->getOperations().size() == 2;
  Attribute value = global.getValueOrNull();
  auto isZero = [](char byte) { return byte == 0; };
  if (auto bytes = dyn_cast_if_present<StringAttr>(value))
    return llvm::all_of(bytes.strref(), isZero);
  if (auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(value))
    return llvm::all_of(dense.getRawData(), isZero);
  if (auto blob = dyn_cast_if_present<DenseResourceElementsAttr>(value))
    return llvm::all_of(blob.getData(), isZero);
  return !value;
}

/// Leaves one element of a global whose elements are all the same.
static void shortenSplat(LLVM::GlobalOp global) {
  auto splat = dyn_cast_if_present<SplatElementsAttr>(global.getValueOrNull());
  Type element = global.getType();
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(element))
    element = array.getElementType();
  if (!splat || !isa<RankedTensorType>(splat.getType()) ||
      element == global.getType() || isa<VectorType>(element))
    return;
  global.setGlobalType(LLVM::LLVMArrayType::get(element, 1));
  global.setValueAttr(splat.resizeSplat(splat.getType().clone({1})));
}

static LogicalResult layOut(ModuleOp module,
                            MutableArrayRef<Variable> variables, State &state) {
  FailureOr<Target> target = findTarget(module);
  if (failed(target))
    return failure();
  llvm::DataLayout layout = createMachine(*target)->createDataLayout();
  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator translator(context);
  for (Variable &variable : variables) {
    LLVM::GlobalOp global = variable.global;
    llvm::Type *type = translator.translateType(global.getType());
    auto alignment = int64_t(std::max(global.getAlignment().value_or(16),
                                      layout.getABITypeAlign(type).value()));
    variable.offset = llvm::alignTo(state.bytes, alignment);
    variable.bytes = int64_t(layout.getTypeAllocSize(type));
    state.bytes = variable.offset + variable.bytes;
    state.alignment = std::max(state.alignment, alignment);
    if (variable.bytes == 0 || startsAsZeros(global))
      continue;
    shortenSplat(global);
    global.setConstant(true);
    variable.patternBytes = int64_t(
        layout.getTypeAllocSize(translator.translateType(global.getType())));
  }
  return success();
}

static Value createNumber(ImplicitLocOpBuilder &b, int64_t number) {
  return LLVM::ConstantOp::create(b, b.getI64IntegerAttr(number));
}

static Value locate(ImplicitLocOpBuilder &b, const Variable &variable,
                    Value state) {
  return LLVM::GEPOp::create(b, state.getType(), b.getI8Type(), state,
                             createNumber(b, variable.offset));
}

static LLVM::LLVMFuncOp createInitializer(ModuleOp module,
                                          ArrayRef<Variable> variables,
                                          RuntimeLinker &runtime) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  auto startFunction = [&](const Twine &name) {
    b.setInsertionPointToEnd(module.getBody());
    auto function = LLVM::LLVMFuncOp::create(
        b, name.str(),
        LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                    {b.getType<LLVM::LLVMPointerType>()}),
        LLVM::Linkage::Internal);
    function.setNoInline(true);
    b.setInsertionPointToStart(function.addEntryBlock(b));
    b.setInsertionPoint(LLVM::ReturnOp::create(b, ValueRange()));
    return function;
  };
  LLVM::LLVMFuncOp whole = startFunction("mlird.initialize"), part;
  size_t count = 0;
  for (const Variable &variable : variables) {
    if (variable.patternBytes == 0)
      continue;
    if (count++ % fillsPerFunction == 0) {
      part = startFunction("mlird.initialize." + Twine(count));
      OpBuilder::InsertionGuard guard(b);
      b.setInsertionPoint(whole.front().getTerminator());
      LLVM::CallOp::create(b, part, whole.getArgument(0));
    }
    runtime.call(b, "fill",
                 {locate(b, variable, part.getArgument(0)),
                  createNumber(b, variable.bytes),
                  LLVM::AddressOfOp::create(b, variable.global),
                  createNumber(b, variable.patternBytes)});
  }
  return whole;
}

FailureOr<State> gatherState(ModuleOp module, RuntimeLinker &runtime,
                             InstanceGetter getInstance) {
  State state;
  SmallVector<Variable, 0> variables = findVariables(module);
  auto b = ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  if (!variables.empty()) {
    if (failed(layOut(module, variables, state)))
      return failure();
    auto type = LLVM::LLVMArrayType::get(b.getI8Type(), state.bytes);
    state.own = LLVM::GlobalOp::create(b, type, /*isConstant=*/false,
                                       LLVM::Linkage::Private, "mlird.state",
                                       Attribute(), state.alignment);
    b.createBlock(&state.own.getInitializerRegion());
    LLVM::ReturnOp::create(b, LLVM::ZeroOp::create(b, type).getResult());
  }
  for (Variable &variable : variables) {
    for (LLVM::AddressOfOp use : variable.uses) {
      b.setInsertionPoint(use);
      b.setLoc(use.getLoc());
      bool onlyReads =
          isLoadAccessor(use->getParentOfType<LLVM::LLVMFuncOp>().getName());
      Value block =
          runtime
              .call(b, onlyReads ? "readState" : "changeState",
                    {getInstance(b), LLVM::AddressOfOp::create(b, state.own)})
              .getResult();
      Value address = locate(b, variable, block);
      if (address.getType() != use.getType())
        address = LLVM::AddrSpaceCastOp::create(b, use.getType(), address);
      use.replaceAllUsesWith(address);
      use.erase();
    }
    variable.global.setAddrSpace(0);
  }
  state.initializer = createInitializer(module, variables, runtime);
  for (Variable &variable : variables)
    if (variable.patternBytes == 0)
      variable.global.erase();
  return state;
}

} // namespace mlird::codegen
