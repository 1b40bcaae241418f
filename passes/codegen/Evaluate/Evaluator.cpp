//===- Evaluator.cpp - The ops that only move elements --------------------===//

#include "passes/codegen/Evaluate/Evaluator.h"

#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mlird::codegen {

std::optional<Extents> getKnownShape(Type type) {
  if (type.isIntOrIndexOrFloat())
    return Extents();
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !tensor.hasStaticShape() || tensor.getEncoding() ||
      !(tensor.getElementType().isIntOrIndexOrFloat() ||
        isa<ComplexType>(tensor.getElementType())))
    return std::nullopt;
  uint64_t bytes = getByteWidth(tensor.getElementType());
  for (uint64_t extent : tensor.getShape())
    bytes = llvm::SaturatingMultiply(bytes, extent);
  if (bytes == 0 || !llvm::isUInt<40>(bytes))
    return std::nullopt;
  return Extents(tensor.getShape());
}

namespace {

class Mover {
public:
  using Result = std::optional<Array>;

  Mover(Operation *op, const Operands &operands, Allowance &allowance)
      : operands(operands), allowance(allowance),
        element(getElementTypeOrSelf(op->getResult(0))),
        shape(*getKnownShape(op->getResult(0).getType())) {}

  Result visit(tensor::EmptyOp);
  Result visit(tensor::SplatOp op) { return broadcast(op.getInput()); }
  Result visit(tensor::FromElementsOp op);
  Result visit(tensor::ExtractSliceOp op);
  Result visit(tensor::InsertSliceOp op);
  Result visit(tensor::PadOp op);
  /// The ops that reshape their first operand.
  Result visit(Operation *op);

private:
  const Array *find(Value value) const {
    auto found = operands.find(value);
    return found == operands.end() ? nullptr : &found->second;
  }
  Result broadcast(Value scalar);
  Result makeDenseCopy(const Array &array);
  Result reshape(const Array &array, ArrayRef<int64_t> newShape);
  Result insert(const Array &part, const Array &whole, const Result &place);

  const Operands &operands;
  Allowance &allowance;
  /// Those of the result.
  Type element;
  Extents shape;
};

} // namespace

static Mover::Result slice(const Array &array, ArrayRef<int64_t> offsets,
                           ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  MLIRContext *context = array.element.getContext();
  SmallVector<AffineExpr> indices;
  for (auto [dim, offset, size, stride] :
       llvm::enumerate(offsets, sizes, strides)) {
    // An insertion with a stride of 0 would write an element twice.
    if (offset < 0 || size <= 0 || stride <= 0)
      return std::nullopt;
    indices.push_back(getAffineDimExpr(dim, context) * stride + offset);
  }
  return array.view(AffineMap::get(sizes.size(), 0, indices, context), sizes);
}

/// A dynamic offset, size or stride is negative, so there is no such slice.
static Mover::Result slice(const Array &array,
                           OffsetSizeAndStrideOpInterface op) {
  auto fold = [](ArrayRef<OpFoldResult> numbers) {
    return llvm::map_to_vector(numbers, [](OpFoldResult number) {
      return getConstantIntValue(number).value_or(-1);
    });
  };
  return slice(array, fold(op.getMixedOffsets()), fold(op.getMixedSizes()),
               fold(op.getMixedStrides()));
}

Mover::Result Mover::broadcast(Value scalar) {
  const Array *value = find(scalar);
  if (!value)
    return std::nullopt;
  return value->view(AffineMap::get(shape.size(), 0, scalar.getContext()),
                     shape);
}

Mover::Result Mover::makeDenseCopy(const Array &array) {
  Array copy = Array::layOut(array.element, array.shape);
  // A plan cannot tell if an insertion will need its copy.
  if ((!allowance.isPlan && !allowance.spend(copy.countElements())) ||
      !allowance.allocate(copy))
    return std::nullopt;
  if (!allowance.isPlan)
    copyElements(array, copy);
  return copy;
}

Mover::Result Mover::reshape(const Array &array, ArrayRef<int64_t> newShape) {
  if (Result view = array.reshape(newShape))
    return view;
  Result copy = makeDenseCopy(array);
  return copy ? copy->reshape(newShape) : std::nullopt;
}

/// Writes `part` to `place`, which is a view of `whole`.
Mover::Result Mover::insert(const Array &part, const Array &whole,
                            const Result &place) {
  Result source = place ? part.reshape(place->shape) : std::nullopt;
  if (!source || !allowance.spend(source->countElements()))
    return std::nullopt;
  if (!allowance.isPlan)
    copyElements(*source, *place);
  return whole;
}

Mover::Result Mover::visit(tensor::EmptyOp) {
  Array empty = Array::layOut(element, shape, [](size_t) { return false; });
  empty.isUndefined = true;
  if (allowance.allocate(empty) && empty.buffer)
    llvm::fill(empty.buffer->getMutableData(), 0);
  return empty;
}

Mover::Result Mover::visit(tensor::FromElementsOp op) {
  Array whole = Array::layOut(element, {op.getNumOperands()});
  if (!allowance.allocate(whole))
    return std::nullopt;
  for (auto [index, scalar] : llvm::enumerate(op.getElements()))
    if (!find(scalar) ||
        !insert(*find(scalar), whole, slice(whole, int64_t(index), 1, 1)))
      return std::nullopt;
  return whole.reshape(shape);
}

Mover::Result Mover::visit(tensor::ExtractSliceOp op) {
  const Array *source = find(op.getSource());
  Result part = source ? slice(*source, op) : std::nullopt;
  return part ? part->reshape(shape) : std::nullopt;
}

Mover::Result Mover::visit(tensor::InsertSliceOp op) {
  const Array *part = find(op.getSource()), *target = find(op.getDest());
  if (!part || !target)
    return std::nullopt;
  // In place, or a concatenation of many parts would take quadratic time.
  bool isOwn = target->buffer.use_count() == 1 && target != part &&
               !target->constant && !target->isUndefined &&
               !target->isBroadcast() && target->isCompact();
  Result whole = isOwn ? *target : makeDenseCopy(*target);
  return whole ? insert(*part, *whole, slice(*whole, op)) : std::nullopt;
}

Mover::Result Mover::visit(tensor::PadOp op) {
  const Array *part = find(op.getSource());
  Value padding = op.getConstantPaddingValue();
  if (!part || !padding || !op.getLow().empty() || !op.getHigh().empty() ||
      !llvm::hasSingleElement(*op.getBody()))
    return std::nullopt;
  Result filled = broadcast(padding);
  Result whole = filled ? makeDenseCopy(*filled) : std::nullopt;
  if (!whole)
    return std::nullopt;
  return insert(
      *part, *whole,
      slice(*whole, op.getStaticLow(), part->shape, Extents(shape.size(), 1)));
}

Mover::Result Mover::visit(Operation *op) {
  const Array *source = find(op->getOperand(0));
  return source ? reshape(*source, shape) : std::nullopt;
}

static bool hasLoops(Operation *op) {
  return isa<linalg::LinalgOp, tensor::GenerateOp, tensor::ExtractOp>(op) ||
         isa_and_present<arith::ArithDialect, math::MathDialect>(
             op->getDialect());
}

bool mayEvaluate(Operation *op) {
  return (hasLoops(op) ||
          isa<tensor::EmptyOp, tensor::SplatOp, tensor::FromElementsOp,
              tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::PadOp,
              tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::ReshapeOp,
              tensor::CastOp>(op)) &&
         op->getNumResults() > 0 &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return getKnownShape(type).has_value();
         });
}

Results evaluate(Operation *op, const Operands &operands,
                 Allowance &allowance) {
  if (hasLoops(op))
    return evaluateLoops(op, operands, allowance);
  Mover mover(op, operands, allowance);
  auto visit = [&](auto known) { return mover.visit(known); };
  Mover::Result result =
      TypeSwitch<Operation *, Mover::Result>(op)
          .Case<tensor::EmptyOp, tensor::SplatOp, tensor::FromElementsOp,
                tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::PadOp>(
              visit)
          .Default(visit);
  return result ? Results{*result} : Results();
}

} // namespace mlird::codegen
