//===- Memrefs.cpp - A module's own memrefs -------------------------------===//

#include "passes/codegen/Memory/Memrefs.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mlird::codegen {

constexpr StringLiteral attribute = "mlird.memrefs";
/// In the order of the enum.
constexpr StringLiteral names[] = {"none", "unfreed", "freed"};

static Memrefs findMemrefs(ModuleOp module) {
  bool frees = false, hasTensors = false, hasMemrefs = false;
  module.walk([&](Operation *op) {
    frees |= isa<memref::DeallocOp>(op);
    for (TypeRange types :
         {TypeRange(op->getResults()), TypeRange(op->getOperands())}) {
      hasTensors |= llvm::any_of(types, llvm::IsaPred<TensorType>);
      hasMemrefs |= llvm::any_of(types, llvm::IsaPred<BaseMemRefType>);
    }
  });
  if (!hasMemrefs)
    return Memrefs::None;
  return frees && !hasTensors ? Memrefs::Freed : Memrefs::Unfreed;
}

void noteMemrefs(ModuleOp module) {
  StringRef name = names[llvm::to_underlying(getMemrefs(module))];
  module->setAttr(attribute, StringAttr::get(module.getContext(), name));
}

Memrefs getMemrefs(ModuleOp module) {
  if (auto noted = module->getAttrOfType<StringAttr>(attribute))
    for (auto [number, name] : llvm::enumerate(names))
      if (noted.getValue() == name)
        return static_cast<Memrefs>(number);
  return findMemrefs(module);
}

void forgetMemrefs(ModuleOp module) { module->removeAttr(attribute); }

} // namespace mlird::codegen
