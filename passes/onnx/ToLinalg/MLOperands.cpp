//===- MLOperands.cpp - What operators of ai.onnx.ml read -----------------===//

#include "passes/onnx/ToLinalg/MLOperands.h"

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Shapes.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx::ml {

static bool isPlainNumber(Type type) {
  return type.isF16() || type.isF32() || type.isF64() ||
         (isInteger(type) && !type.isIndex() &&
          llvm::is_contained({8U, 16U, 32U, 64U},
                             type.getIntOrFloatBitWidth()));
}

/// Null unless all elements are numbers of one type.
static DenseElementsAttr fromList(ArrayAttr list) {
  auto getType = [](Attribute element) {
    return isa<IntegerAttr, FloatAttr>(element)
               ? cast<TypedAttr>(element).getType()
               : Type();
  };
  Type type = getType(list[0]);
  if (!type || !isPlainNumber(type) ||
      !llvm::all_equal(llvm::map_range(list, getType)))
    return {};
  int64_t size = list.size();
  return DenseElementsAttr::get(RankedTensorType::get(size, type),
                                list.getValue());
}

static DenseElementsAttr fromTensor(ElementsAttr tensor) {
  // A splat could be of any length, and its readers expand it.
  constexpr int64_t maxLength = int64_t(1) << 28;
  if (!isPlainNumber(tensor.getElementType()) ||
      failed(lowerElements(tensor)) || tensor.size() > maxLength)
    return {};
  auto type = RankedTensorType::get(tensor.size(), tensor.getElementType());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(tensor))
    return DenseElementsAttr::getFromRawBuffer(type, resource.getData());
  return cast<DenseElementsAttr>(tensor).reshape(type);
}

DenseElementsAttr getVector(Emitter &b, Node &node, StringRef name) {
  auto value = node.getOptional<Attribute>(name);
  auto list = dyn_cast_if_present<ArrayAttr>(value);
  auto tensor = dyn_cast_if_present<ElementsAttr>(value);
  if (!value || (list && list.empty()) || (tensor && tensor.empty()))
    return {};
  DenseElementsAttr vector;
  if (list || tensor)
    vector = list ? fromList(list) : fromTensor(tensor);
  if (!vector)
    b.fail(ErrorCode::UnsupportedAttribute,
           "attribute '{0}' is not a list of numbers", name);
  return vector;
}

std::vector<double> getFloats(Emitter &b, Node &node, StringRef name) {
  DenseElementsAttr list = getVector(b, node, name);
  DenseElementsAttr tensor = getVector(b, node, (name + "_as_tensor").str());
  b.require(!list || !tensor, "attribute '{0}' is given twice", name);
  DenseElementsAttr vector = list ? list : tensor;
  std::vector<double> values;
  if (vector && b.require(isa<FloatType>(vector.getElementType()),
                          "attribute '{0}' must hold floats", name))
    for (const APFloat &value : vector.getValues<APFloat>())
      values.push_back(value.convertToDouble());
  return values;
}

std::vector<int64_t> getIntegers(Emitter &b, Node &node, StringRef name) {
  DenseElementsAttr vector = getVector(b, node, name);
  std::vector<int64_t> values;
  if (vector && b.require(isInteger(vector.getElementType()),
                          "attribute '{0}' must hold integers", name))
    for (const APInt &value : vector.getValues<APInt>())
      values.push_back(vector.getElementType().isUnsignedInteger()
                           ? static_cast<int64_t>(value.getZExtValue())
                           : value.getSExtValue());
  return values;
}

bool requireLength(Emitter &b, StringRef name, size_t length, size_t expected) {
  return b.require(length == expected,
                   "attribute '{0}' has {1} elements, but needs {2}", name,
                   length, expected);
}

Tensor toSamples(Emitter &b, const Tensor &x, Type type) {
  if (x.getRank() != 1 && x.getRank() != 2)
    return b.fail("expected rank 1 or 2, but got rank {0}", x.getRank());
  return convert(b, x.getRank() == 1 ? reshape(b, x, {1, x.dim(0)}) : x, type);
}

Type getComputeType(Emitter &b, const Tensor &x) {
  return x.getElementType().isF64() ? b.getF64Type() : b.getF32Type();
}

} // namespace mlird::onnx::ml
