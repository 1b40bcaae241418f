//===- Constants.cpp - Brings constants to LLVM ---------------------------===//

#include "passes/codegen/ToLLVM/Steps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mlird::codegen {

/// A resource with fewer elements is made foldable. A splat with more is filled
/// at run time, and takes no room in the object.
constexpr int64_t manyElements = 4096;

/// How many bytes an element has in a resource, and in memory.
static int64_t getByteWidth(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getByteWidth(complex.getElementType());
  if (!type.isIntOrFloat())
    return sizeof(int64_t);
  return llvm::divideCeilSigned(type.getIntOrFloatBitWidth(), 8);
}

static FailureOr<Attribute> prepareResource(Operation *op,
                                            DenseResourceElementsAttr value) {
  ShapedType type = value.getType();
  Type element = type.getElementType();
  ArrayRef<char> bytes = value.getData();
  if (!type.hasStaticShape() ||
      !(element.isIntOrIndexOrFloat() || isa<ComplexType>(element)) ||
      std::ssize(bytes) != type.getNumElements() * getByteWidth(element))
    return op->emitError() << "resource '" << value.getRawHandle().getKey()
                           << "' has " << bytes.size()
                           << " bytes, which is not the data of a " << type;
  if (element.isInteger(1))
    return DenseElementsAttr::get(
        type, llvm::map_to_vector(bytes, [](char byte) { return byte != 0; }));
  if (type.getNumElements() < manyElements)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  return value;
}

static void fillAtRunTime(arith::ConstantOp constant) {
  auto splat = dyn_cast<SplatElementsAttr>(constant.getValue());
  if (!splat || !isa<RankedTensorType>(splat.getType()) ||
      splat.getNumElements() < manyElements ||
      !(splat.getElementType().isSignlessIntOrFloat()))
    return;
  ImplicitLocOpBuilder b(constant.getLoc(), constant);
  Value scalar = arith::ConstantOp::create(b, splat.getSplatValue<TypedAttr>());
  Value empty = tensor::EmptyOp::create(b, splat.getType(), ValueRange());
  constant->replaceAllUsesWith(linalg::FillOp::create(b, scalar, empty));
  constant.erase();
}

LogicalResult prepareConstants(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) {
    if (!isa<arith::ConstantOp, memref::GlobalOp>(op))
      return WalkResult::advance();
    StringRef name = isa<arith::ConstantOp>(op) ? "value" : "initial_value";
    if (auto resource = op->getAttrOfType<DenseResourceElementsAttr>(name)) {
      FailureOr<Attribute> value = prepareResource(op, resource);
      if (failed(value))
        return WalkResult::interrupt();
      op->setAttr(name, *value);
    }
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      fillAtRunTime(constant);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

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

LogicalResult flattenConstants(ModuleOp module) {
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
