//===- Splats.cpp - Globals with one value throughout ---------------------===//

#include "passes/codegen/Emit/Splats.h"

#include "passes/codegen/Target/ByteWidth.h"
#include "passes/codegen/ToLLVM/Constants.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace mlir;

namespace mlird::codegen {

SmallVector<Splat> takeSplats(ModuleOp module) {
  SmallVector<Splat> splats;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    SplatElementsAttr value = getSplat(global);
    if (!value)
      continue;
    // The loader knows only one copy of a global, and may not write a section.
    if (value.size() < manyElements || global.getThreadLocal_() ||
        global.getSection()) {
      flattenGlobal(global);
      continue;
    }
    global.setValueAttr(LLVM::ZeroAttr::get(module.getContext()));
    if (llvm::any_of(value.getRawData(), [](char byte) { return byte; })) {
      global.setConstant(false);
      splats.push_back({global.getSymName().str(), value});
    }
  }
  return splats;
}

/// The bits of a number, or of the two parts of a complex one.
static SmallVector<APInt, 2> getParts(SplatElementsAttr value) {
  auto pair = dyn_cast<ComplexType>(value.getElementType());
  Type part = pair ? pair.getElementType() : value.getElementType();
  if (part.isInteger(1) && !pair)
    return {APInt(8, value.getSplatValue<bool>())};
  int64_t bytes = getByteWidth(part);
  SmallVector<APInt, 2> parts(pair ? 2 : 1, APInt(8 * bytes, 0));
  for (auto [number, bits] : llvm::enumerate(parts))
    llvm::LoadIntFromMemory(
        bits,
        reinterpret_cast<const uint8_t *>(value.getRawData().data()) +
            number * bytes,
        bytes);
  return parts;
}

static void emitFill(llvm::IRBuilder<> &b, llvm::GlobalVariable &global,
                     SplatElementsAttr value) {
  // Or LLVM would try to run the constructor, with a list of all the elements.
  global.setExternallyInitialized(true);
  SmallVector<APInt, 2> parts = getParts(value);
  uint64_t size =
      global.getDataLayout().getTypeAllocSize(global.getValueType());
  uint64_t stride = size / value.size() / parts.size();
  llvm::BasicBlock *before = b.GetInsertBlock();
  auto addBlock = [&] {
    return llvm::BasicBlock::Create(b.getContext(), "", before->getParent());
  };
  llvm::BasicBlock *loop = addBlock(), *after = addBlock();
  b.CreateBr(loop);
  b.SetInsertPoint(loop);
  llvm::PHINode *start = b.CreatePHI(b.getInt64Ty(), 2);
  llvm::Value *offset = start;
  for (const APInt &part : parts) {
    b.CreateAlignedStore(b.getInt(part), b.CreatePtrAdd(&global, offset),
                         llvm::Align(1));
    offset = b.CreateNUWAdd(offset, b.getInt64(stride));
  }
  start->addIncoming(b.getInt64(0), before);
  start->addIncoming(offset, loop);
  b.CreateCondBr(b.CreateICmpULT(offset, b.getInt64(size)), loop, after);
  b.SetInsertPoint(after);
}

///   @x = constant [4096 x float] [2.0, 2.0, ...]
///   =>   @x = global [4096 x float] zeroinitializer
///        and a constructor that stores 2.0 in each element
void fillWhenLoaded(llvm::Module &code, ArrayRef<Splat> splats) {
  if (splats.empty())
    return;
  llvm::IRBuilder<> b(code.getContext());
  llvm::Function *fill = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, "mlird.fill", code);
  b.SetInsertPoint(llvm::BasicBlock::Create(code.getContext(), "", fill));
  for (const Splat &splat : splats)
    emitFill(b, *code.getNamedGlobal(splat.global), splat.value);
  b.CreateRetVoid();
  // Before the program's own constructors, which may call the model.
  llvm::appendToGlobalCtors(code, fill, /*Priority=*/100);
}

void makeZerosWritable(llvm::Module &code) {
  for (llvm::GlobalVariable &global : code.globals())
    if (global.hasInitializer() && !global.hasSection() &&
        (global.getInitializer()->isNullValue() ||
         isa<llvm::UndefValue>(global.getInitializer())) &&
        code.getDataLayout().getTypeAllocSize(global.getValueType()) >=
            uint64_t(manyElements))
      global.setConstant(false);
}

} // namespace mlird::codegen
