//===- Constants.cpp - Brings constants to LLVM ---------------------------===//

#include "passes/codegen/ToLLVM/Constants.h"

#include "passes/codegen/Graph/ConstantData.h"
#include "passes/codegen/Target/ByteWidth.h"
#include "passes/codegen/ToLLVM/Steps.h"
#include "support/DiagnosticCode.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mlird::codegen {

static StringAttr getBytes(ElementsAttr value) {
  auto toString = [&](ArrayRef<char> bytes) {
    return StringAttr::get(value.getContext(),
                           StringRef(bytes.data(), bytes.size()));
  };
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return toString(resource.getData());
  auto dense = cast<DenseElementsAttr>(value);
  if (dense.getElementType().isInteger(1))
    return toString(
        std::vector<char>(dense.value_begin<bool>(), dense.value_end<bool>()));
  if (!dense.isSplat())
    return toString(dense.getRawData());
  std::vector<char> bytes;
  for (int64_t n = dense.size(); n > 0; --n)
    llvm::append_range(bytes, dense.getRawData());
  return toString(bytes);
}

/// Null if `value` is small enough to copy.
static DenseResourceElementsAttr getBytesInPlace(ElementsAttr value) {
  auto getType = [&](ArrayRef<char> bytes) {
    return RankedTensorType::get(std::ssize(bytes),
                                 IntegerType::get(value.getContext(), 8));
  };
  if (isLargeDense(value)) {
    auto dense = cast<DenseElementsAttr>(value);
    return viewAsResource(dense, getType(dense.getRawData()));
  }
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  if (!resource || std::ssize(resource.getData()) < manyElements)
    return {};
  return DenseResourceElementsAttr::get(getType(resource.getData()),
                                        resource.getRawHandle());
}

SplatElementsAttr getSplat(LLVM::GlobalOp global) {
  if (!isa_and_present<DenseIntOrFPElementsAttr>(global.getValueOrNull()) ||
      !isa<LLVM::LLVMArrayType>(global.getGlobalType()))
    return {};
  return dyn_cast<SplatElementsAttr>(global.getValueOrNull());
}

void flattenGlobal(LLVM::GlobalOp global) {
  if (!isa_and_present<DenseIntOrFPElementsAttr, DenseResourceElementsAttr>(
          global.getValueOrNull()))
    return;
  auto value = cast<ElementsAttr>(global.getValueOrNull());
  // LLVM pads elements of other widths.
  uint64_t width = getByteWidth(value.getElementType());
  if (!llvm::isPowerOf2_64(width) ||
      !isa<LLVM::LLVMArrayType>(global.getGlobalType()))
    return;
  auto set = [&](auto bytes) {
    global.setGlobalType(
        LLVM::LLVMArrayType::get(Builder(global).getI8Type(), bytes.size()));
    global.setValueAttr(bytes);
  };
  if (DenseResourceElementsAttr blob = getBytesInPlace(value))
    set(blob);
  else
    set(getBytes(value));
  global.setAlignment(std::max(global.getAlignment().value_or(1), width));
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
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    SplatElementsAttr splat = getSplat(global);
    if (!splat || (global.getConstant() && splat.size() < manyElements))
      flattenGlobal(global);
  }
  return success();
}

} // namespace mlird::codegen
