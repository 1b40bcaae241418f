//===- Constants.cpp - Brings constants to LLVM ---------------------------===//

#include "passes/codegen/Target/ByteWidth.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mlird::codegen {

static std::string getBytes(ElementsAttr value) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return {resource.getData().begin(), resource.getData().end()};
  auto dense = cast<DenseElementsAttr>(value);
  if (dense.getElementType().isInteger(1))
    return {dense.value_begin<bool>(), dense.value_end<bool>()};
  std::string bytes;
  for (int64_t n = dense.isSplat() ? dense.size() : 1; n > 0; --n)
    bytes.append(dense.getRawData().data(), dense.getRawData().size());
  return bytes;
}

LogicalResult checkGlobalsNotElided(ModuleOp module) {
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    auto resource =
        dyn_cast_if_present<DenseResourceElementsAttr>(global.getValueOrNull());
    if (resource && !resource.getRawHandle().getBlob())
      return emitError(global.getLoc())
             << ErrorCode::ElidedConstant << "the values of global '"
             << global.getSymName()
             << "' were left out when the module was printed";
  }
  return success();
}

LogicalResult flattenConstants(ModuleOp module) {
  if (failed(checkGlobalsNotElided(module)))
    return failure();
  Builder b(module);
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    if (!isa_and_present<DenseIntOrFPElementsAttr, DenseResourceElementsAttr>(
            global.getValueOrNull()))
      continue;
    auto value = cast<ElementsAttr>(global.getValueOrNull());
    // LLVM pads elements of other widths.
    uint64_t width = getByteWidth(value.getElementType());
    if (!llvm::isPowerOf2_64(width) ||
        !isa<LLVM::LLVMArrayType>(global.getGlobalType()))
      continue;
    std::string bytes = getBytes(value);
    global.setGlobalType(LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size()));
    global.setValueAttr(b.getStringAttr(bytes));
    global.setAlignment(std::max(global.getAlignment().value_or(1), width));
  }
  return success();
}

} // namespace mlird::codegen
