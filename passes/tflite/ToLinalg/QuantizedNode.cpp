//===- QuantizedNode.cpp - What quantized operators share -----------------===//

#include "passes/tflite/ToLinalg/QuantizedNode.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

Tensors getInputs(Node &node) {
  Tensors inputs;
  for (unsigned index : llvm::seq(node.getOp()->getNumOperands()))
    inputs.push_back(node.has(index) ? node.input(index) : Tensor());
  return inputs;
}

Type getResultType(Emitter &b, Node &node) {
  Operation *op = node.getOp();
  if (!b.require(op->getNumResults() > 0, "expected a result"))
    return b.getNoneType();
  return getElementTypeOrSelf(op->getResult(0));
}

bool holdsData(DataInputs data, size_t index) {
  return data == All || (index < 8 && (data >> index & 1));
}

std::optional<Quantization> getShared(Emitter &b, Node &node, DataInputs data) {
  Quantization q = Quantization::of(b, getResultType(b, node));
  bool agree = true;
  for (auto [index, x] : llvm::enumerate(getInputs(node)))
    if (x && holdsData(data, index))
      agree &= q.agreesWith(Quantization::of(b, x.getElementType()));
  for (Type type : node.getOp()->getResultTypes())
    if (isQuantized(type))
      agree &= q.agreesWith(Quantization::of(b, getElementTypeOrSelf(type)));
  return agree ? std::optional(q) : std::nullopt;
}

Quantization requireShared(Emitter &b, Node &node, DataInputs data) {
  b.require(getShared(b, node, data).has_value(),
            "the inputs and results must have the same scale and zero point");
  return Quantization::perTensor(b, getResultType(b, node));
}

Tensors lowerPlain(Emitter &b, Node &node, ArrayRef<Tensor> inputs,
                   Type resultType, Fused fused) {
  SmallVector<Type> results(node.getResultTypes());
  b.require(!results.empty() &&
                llvm::all_of(results, llvm::IsaPred<TensorType>),
            "expected tensors as results");
  for (const Tensor &x : inputs)
    b.require(!isQuantized(x.getElementType()),
              "an input of {0} is not supported here", x.getElementType());
  if (b.hasFailed())
    return Tensors(std::max<size_t>(results.size(), 1), b.placeholder());
  for (auto [index, type] : llvm::enumerate(results))
    if (index == 0 || isQuantized(type))
      type = cast<TensorType>(type).clone(resultType);
  NamedAttrList overrides;
  if (fused == Fused::Dropped)
    overrides.set("fused_activation_function", b.getStringAttr("NONE"));
  return node.lowerWith(inputs, results, overrides.getAttrs());
}

Tensor lowerWithFirst(Emitter &b, Node &node, const Tensor &x,
                      Type resultType) {
  Tensors inputs = getInputs(node);
  if (inputs.empty())
    return b.placeholder();
  inputs[0] = x;
  return lowerPlain(b, node, inputs, resultType, Fused::Dropped).front();
}

Tensors lowerThroughFloats(Emitter &b, Node &node) {
  auto getExact = [&](Type type) {
    Quantization q = Quantization::of(b, type);
    b.require(q.getWidth() <= 16, "tensors of {0} are not supported", type);
    return q;
  };
  Tensors inputs = getInputs(node);
  for (Tensor &x : inputs) {
    if (isQuantized(x.getElementType())) {
      getExact(x.getElementType());
      x = dequantize(b, x);
    }
  }
  Type first = getResultType(b, node);
  Tensors results =
      lowerPlain(b, node, inputs, isQuantized(first) ? b.getF32Type() : first,
                 Fused::Kept);
  for (auto [x, type] : llvm::zip(results, node.getOp()->getResultTypes()))
    if (isQuantized(type))
      x = quantize(b, x, getExact(getElementTypeOrSelf(type)));
  return results;
}

} // namespace mlird::tflite
