//===- QuantizedNode.cpp - What quantized operators share -----------------===//

#include "passes/tflite/ToLinalg/QuantizedNode.h"

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Core/ExactMath.h"
#include "passes/lowering/Core/ScalarFunctions.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

Tensors getInputs(Node &node) {
  Tensors inputs;
  for (unsigned index : llvm::seq(node.getOp()->getNumOperands()))
    inputs.push_back(node.optionalInput(index));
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

/// Marks the float ops that `lower` emits, so that they round as TFLite's do.
static Tensors withExactMath(Emitter &b, function_ref<Tensors()> lower) {
  Block *block = b.getInsertionBlock();
  Operation *last = b.getInsertionPoint() == block->begin()
                        ? nullptr
                        : &*std::prev(b.getInsertionPoint());
  Tensors results = lower();
  for (Operation &op :
       llvm::make_range(last ? std::next(last->getIterator()) : block->begin(),
                        b.getInsertionPoint()))
    op.walk([&](Operation *inner) {
      if (isa_and_present<math::MathDialect>(inner->getDialect()) ||
          isa<arith::MulFOp>(inner))
        inner->setAttr(exactAttribute, b.getUnitAttr());
    });
  return results;
}

Tensors lowerThroughFloats(Emitter &b, Node &node) {
  auto getExact = [&](Type type) {
    Quantization q = Quantization::of(b, type);
    b.require(q.getWidth() <= 16, "tensors of {0} are not supported", type);
    return q;
  };
  Tensors inputs = getInputs(node);
  Type first = getResultType(b, node);
  Tensors results = withExactMath(b, [&] {
    for (Tensor &x : inputs) {
      if (isQuantized(x.getElementType())) {
        getExact(x.getElementType());
        x = dequantize(b, x);
      }
    }
    return lowerPlain(b, node, inputs,
                      isQuantized(first) ? b.getF32Type() : first, Fused::Kept);
  });
  for (auto [x, type] : llvm::zip(results, node.getOp()->getResultTypes()))
    if (isQuantized(type))
      x = quantize(b, x, getExact(getElementTypeOrSelf(type)));
  return results;
}

Tensors lowerThroughTable(Emitter &b, Node &node) {
  constexpr int64_t entries = 256;
  Tensors inputs = getInputs(node);
  Type resultType = getResultType(b, node);
  if (inputs.size() != 1 || node.getOp()->getNumResults() != 1 ||
      !isQuantized(resultType) || !isQuantized(inputs[0].getElementType()) ||
      inputs[0].getStaticCount().value_or(INT64_MAX) <= 2 * entries)
    return lowerThroughFloats(b, node);
  const Tensor &x = inputs[0];
  Quantization from = Quantization::of(b, x.getElementType()),
               to = Quantization::of(b, resultType);
  if (b.hasFailed() || from.getWidth() != 8 || to.getWidth() > 16 ||
      !from.isPerTensor() || !to.isPerTensor())
    return lowerThroughFloats(b, node);

  int64_t least = from.storage.isUnsigned() ? 0 : INT8_MIN;
  Tensor all = generate(b, {entries}, {}, [&](ArrayRef<Dim> position) {
    return convert(b, position[0] + least, from.storage);
  });
  Tensors reals = withExactMath(b, [&] {
    return node.lowerWith(dequantize(b, all.reinterpret(from.type)),
                          UnrankedTensorType::get(b.getF32Type()), {});
  });
  if (b.hasFailed())
    return {b.placeholder()};
  Tensor table = getStored(b, quantize(b, reals.front(), to));
  LoopNest nest(b);
  nest.read(getStored(b, x), nest.parallel(x.getShape()));
  nest.capture(table);
  Tensor stored = nest.map([&](const LoopNest::Point &point) {
    return extract(b, table,
                   convert(b, point.inputs[0], b.getIndexType()) - least);
  });
  return {stored.reinterpret(to.type)};
}

} // namespace mlird::tflite
