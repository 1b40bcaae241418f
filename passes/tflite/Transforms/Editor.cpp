//===- Editor.cpp - Building replacements ---------------------------------===//

#include "passes/tflite/Transforms/Rewrites.h"
#include "support/DiagnosticCode.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mlird::tflite {

DenseElementsAttr Editor::read(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isConstant(op))
    return {};
  auto resource = getOption<DenseResourceElementsAttr>(op, "value");
  if (resource && !resource.getRawHandle().getBlob() &&
      warned.insert(op->getLoc()).second)
    emitWarning(op->getLoc())
        << ErrorCode::ElidedConstant
        << "skipped a rewrite that needs the values of this " << value.getType()
        << ", which were left out when the model was printed; send the .tflite "
           "file instead";
  return getFixedElements(value);
}

Value Editor::create(StringRef kind, Type type, ValueRange operands,
                     ArrayRef<NamedAttribute> options) {
  return createOp(rewriter, root->getLoc(), ("tfl." + kind).str(), type,
                  operands, options)
      ->getResult(0);
}

Value Editor::copy(Operation *op, ValueRange operands, Type type) {
  Operation *copied = op->clone();
  copied->setOperands(operands);
  copied->removeDiscardableAttr(resultNotes);
  if (type)
    copied->getResult(0).setType(type);
  return rewriter.insert(copied)->getResult(0);
}

Value Editor::constant(DenseElementsAttr elements, Type type) {
  return createConstant(rewriter, root->getLoc(), elements, type);
}

Value Editor::floats(DimsRef shape, ArrayRef<float> values) {
  return constant(DenseElementsAttr::get(
      RankedTensorType::get(shape, rewriter.getF32Type()), values));
}

Value Editor::indices(DimsRef values) {
  return constant(
      rewriter.getI32TensorAttr(llvm::to_vector_of<int32_t>(values)));
}

Value Editor::none() { return createNone(rewriter, root->getLoc()); }

Value Editor::reshape(Value input, DimsRef shape) {
  if (shapeOf(input) == shape)
    return input;
  Dims sizes(shape);
  llvm::replace(sizes, ShapedType::kDynamic, int64_t(-1));
  return create("reshape", withShape(input, shape), {input, indices(sizes)});
}

Value Editor::transpose(Value input, DimsRef permutation) {
  std::optional<Dims> shape = getTransposedShape(shapeOf(input), permutation);
  if (!shape || isIdentityPermutation(permutation))
    return input;
  return create("transpose", withShape(input, *shape),
                {input, indices(permutation)});
}

static double countBytes(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  Type element = tensor.getElementType();
  if (auto quantized = dyn_cast<quant::QuantizedType>(element))
    element = quantized.getStorageType();
  std::optional<int64_t> count = countElements(tensor.getShape());
  if (!count || !element.isIntOrFloat())
    return std::numeric_limits<double>::infinity();
  return double(*count) * llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
}

bool keepsFileSmall(Type type, ValueRange sources) {
  // About what an op, its options and its tensors take in a file.
  constexpr double opBytes = 256;
  double freed = opBytes;
  for (Value source : sources)
    if (source.hasOneUse() && !isAbsent(source))
      freed += countBytes(source.getType());
  double bytes = countBytes(type);
  return std::isfinite(bytes) && bytes <= freed;
}

Chain::Chain(Value value, bool throughTransposes)
    : head(getSoleProducer(value)) {
  constexpr size_t maxMoves = 4;
  while (moves.size() < maxMoves &&
         (isReshape(head) || (throughTransposes && matchTranspose(head)))) {
    moves.push_back(head);
    head = getSoleProducer(head->getOperand(0));
  }
}

Value Chain::replay(Value value, Editor &editor) const {
  for (Operation *move : llvm::reverse(moves)) {
    SmallVector<Value> operands(move->getOperands());
    operands[0] = value;
    value = editor.copy(move, operands);
  }
  return value;
}

} // namespace mlird::tflite
