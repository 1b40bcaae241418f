//===- LargeGlobals.cpp - Globals beyond the reach of code ----------------===//

#include "passes/codegen/Emit/LargeGlobals.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace mlird::codegen {

/// A program may link several models.
constexpr uint64_t maxNearBytes = 256 << 20;
/// What the reach of 2 GiB leaves beside the code and the data of a program.
constexpr uint64_t maxReachableBytes = (2048 - 128) * (uint64_t(1) << 20);
constexpr uint64_t maxConstantBytes = (4096 - 1) * (uint64_t(1) << 20);

static bool startsAsZeros(const GlobalVariable &global) {
  const Constant *value = global.getInitializer();
  return value->isNullValue() || isa<UndefValue>(value);
}

///   load float, ptr @x   =>   @x.address = global ptr @x
///                             %x = load ptr, ptr @x.address
///                             load float, ptr %x
static void addressThroughPointer(GlobalVariable &global) {
  convertUsersOfConstantsToInstructions({&global});
  SmallVector<Use *> uses(make_pointer_range(global.uses()));
  auto *address = new GlobalVariable(
      *global.getParent(), global.getType(), /*isConstant=*/false,
      GlobalValue::PrivateLinkage, &global, global.getName() + ".address");
  // So that no later optimizer folds it back.
  address->setExternallyInitialized(true);
  DenseMap<Function *, Value *> loads;
  for (Use *use : uses) {
    auto *user = dyn_cast<Instruction>(use->getUser());
    if (!user)
      continue;
    Value *&load = loads[user->getFunction()];
    if (!load)
      load = IRBuilder<>(&user->getFunction()->getEntryBlock().front())
                 .CreateLoad(global.getType(), address);
    use->set(load);
  }
}

Error placeLargeGlobals(Module &code, const GlobalVariable *weights) {
  SmallVector<GlobalVariable *> globals;
  uint64_t bytes = 0, valueBytes = 0;
  for (GlobalVariable &global : code.globals()) {
    if (global.isDeclaration() || global.hasSection() || global.isThreadLocal())
      continue;
    globals.push_back(&global);
    uint64_t size =
        code.getDataLayout().getTypeAllocSize(global.getValueType());
    // LLVM's object writer keeps the size of a run of bytes in 32 bits.
    if (!startsAsZeros(global) && size > maxConstantBytes)
      return createStringError("one constant takes " + Twine(size >> 20) +
                               " MiB, and the most is " +
                               Twine(maxConstantBytes >> 20) +
                               " MiB; split it, or pass it as an input");
    bytes = SaturatingAdd(bytes, size);
    if (!startsAsZeros(global) || &global == weights)
      valueBytes = SaturatingAdd(valueBytes, size);
  }
  if (bytes <= maxNearBytes)
    return Error::success();

  const Triple &triple = code.getTargetTriple();
  if (triple.isX86()) {
    for (GlobalVariable *global : globals)
      global->setCodeModel(CodeModel::Large);
    return Error::success();
  }

  // The other targets have no large data. Linkers put a section of zeros that
  // they do not know last, but one of values between the code and its data.
  if (valueBytes > maxReachableBytes)
    return createStringError(
        "the constants and the first values of globals take " +
        Twine(valueBytes >> 20) + " MiB, and code for " + triple.str() +
        " reaches " + Twine(maxReachableBytes >> 20) +
        " MiB; pass the weights as inputs, or compile for x86_64");
  for (GlobalVariable *global : globals) {
    if (!startsAsZeros(*global) || global == weights)
      continue;
    global->setConstant(false);
    if (triple.isOSBinFormatELF())
      global->addAttribute("bss-section", ".lbss");
    addressThroughPointer(*global);
  }
  return Error::success();
}

} // namespace mlird::codegen
