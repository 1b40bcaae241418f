//===- Constants.cpp - Checks and respells constants ----------------------===//

#include "passes/codegen/Graph/ConstantData.h"
#include "passes/codegen/Graph/Steps.h"
#include "passes/codegen/Target/ByteWidth.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mlird::codegen {

static FailureOr<Attribute> prepareResource(Operation *op,
                                            DenseResourceElementsAttr value) {
  ShapedType type = value.getType();
  Type element = type.getElementType();
  ArrayRef<char> bytes = value.getData();
  if (!type.hasStaticShape() ||
      !(element.isIntOrIndexOrFloat() || isa<ComplexType>(element)) ||
      std::ssize(bytes) != type.getNumElements() * getByteWidth(element))
    return op->emitError() << ErrorCode::ElidedConstant << "resource '"
                           << value.getRawHandle().getKey() << "' has "
                           << bytes.size()
                           << " bytes, which is not the data of a " << type;
  if (element.isInteger(1))
    return DenseElementsAttr::get(
        type, llvm::map_to_vector(bytes, [](char byte) { return byte != 0; }));
  if (type.getNumElements() < manyElements)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  return value;
}

/// Upstream folds a reshape of a `dense` constant to a copy that is never
/// freed.
static void shareBytes(arith::ConstantOp constant) {
  auto dense = dyn_cast<DenseElementsAttr>(constant.getValue());
  if (dense && isa<RankedTensorType>(dense.getType()) && isLargeDense(dense))
    constant.setValueAttr(viewAsResource(dense, dense.getType()));
}

static void fillAtRunTime(arith::ConstantOp constant) {
  auto splat = dyn_cast<SplatElementsAttr>(constant.getValue());
  if (!splat || !isa<RankedTensorType>(splat.getType()) ||
      splat.getNumElements() < manyElements)
    return;
  ImplicitLocOpBuilder b(constant.getLoc(), constant);
  Type element = splat.getElementType();
  auto value = splat.getSplatValue<Attribute>();
  Value scalar;
  if (element.isSignlessIntOrIndexOrFloat())
    scalar = arith::ConstantOp::create(b, cast<TypedAttr>(value));
  else if (complex::ConstantOp::isBuildableWith(value, element))
    scalar = complex::ConstantOp::create(b, element, cast<ArrayAttr>(value));
  else
    return;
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
    if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      shareBytes(constant);
      fillAtRunTime(constant);
    }
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

} // namespace mlird::codegen
