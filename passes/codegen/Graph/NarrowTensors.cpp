//===- NarrowTensors.cpp - Tensors of i32 in fewer bits -------------------===//

#include "passes/codegen/Graph/NarrowTensors.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::codegen {

/// The most pads, slices and reshapes in a row that are looked through.
constexpr int maxMoves = 8;

static RankedTensorType getType(Value tensor) {
  return cast<RankedTensorType>(tensor.getType());
}

SmallVector<OpFoldResult> getSizes(ImplicitLocOpBuilder &b, Value tensor) {
  Value origin = tensor;
  for (int step = 0; step < maxMoves; ++step)
    if (auto op = origin.getDefiningOp<DestinationStyleOpInterface>())
      origin = op.getTiedOpOperand(cast<OpResult>(origin))->get();
  if (auto empty = origin.getDefiningOp<tensor::EmptyOp>())
    return getMixedValues(getType(tensor).getShape(), empty.getDynamicSizes(),
                          b);
  return tensor::getMixedSizes(b, b.getLoc(), origin);
}

static Value createEmpty(ImplicitLocOpBuilder &b, ArrayRef<OpFoldResult> sizes,
                         Type type) {
  return tensor::EmptyOp::create(b, sizes, type);
}

Value createFilled(ImplicitLocOpBuilder &b, ArrayRef<OpFoldResult> sizes,
                   Value value) {
  return linalg::FillOp::create(b, value,
                                createEmpty(b, sizes, value.getType()))
      .getResult(0);
}

Value createStoredZero(ImplicitLocOpBuilder &b, const NarrowTensor &x) {
  Type type = getElementTypeOrSelf(x.stored);
  if (x.zero)
    return b.createOrFold<arith::TruncIOp>(type, x.zero);
  return arith::ConstantIntOp::create(b, type, 0);
}

Value createElementwise(ImplicitLocOpBuilder &b, Value like, Type type,
                        ValueRange inputs, ArrayRef<AffineMap> maps,
                        function_ref<Value(ValueRange)> body) {
  int64_t rank = getType(like).getRank();
  SmallVector<AffineMap> allMaps(maps);
  allMaps.push_back(b.getMultiDimIdentityMap(rank));
  Value empty = createEmpty(b, getSizes(b, like), type);
  SmallVector<utils::IteratorType> iterators(rank,
                                             utils::IteratorType::parallel);
  // The body is built with `b` itself, which upstream moves into the block.
  return linalg::GenericOp::create(
             b, empty.getType(), inputs, empty, allMaps, iterators,
             [&](OpBuilder &, Location, ValueRange elements) {
               linalg::YieldOp::create(b, body(elements));
             })
      .getResult(0);
}

Value mapElements(ImplicitLocOpBuilder &b, Value input, Type type,
                  function_ref<Value(Value)> body) {
  return createElementwise(
      b, input, type, input, b.getMultiDimIdentityMap(getType(input).getRank()),
      [&](ValueRange elements) { return body(elements[0]); });
}

Value extendToI32(ImplicitLocOpBuilder &b, Value scalar, bool isSigned) {
  if (isSigned)
    return arith::ExtSIOp::create(b, b.getI32Type(), scalar);
  return arith::ExtUIOp::create(b, b.getI32Type(), scalar);
}

static bool isAllZeros(Value tensor) {
  auto fill = tensor.getDefiningOp<linalg::FillOp>();
  return matchPattern(fill ? fill.value() : tensor, m_Zero());
}

/// The op that makes `tensor` of the elements of its first operand and zeros.
static Operation *getMove(Value tensor, int depth) {
  Operation *op = tensor.getDefiningOp();
  if (auto pad = dyn_cast_if_present<tensor::InsertSliceOp>(op)) {
    if (!isAllZeros(pad.getDest()))
      return nullptr;
  } else if (!isa_and_present<tensor::CastOp, tensor::CollapseShapeOp,
                              tensor::ExpandShapeOp, tensor::ExtractSliceOp,
                              tensor::ReshapeOp>(op)) {
    return nullptr;
  }
  return depth < maxMoves && isa<RankedTensorType>(op->getOperand(0).getType())
             ? op
             : nullptr;
}

static Value getSource(Value tensor) {
  for (int depth = 0; Operation *move = getMove(tensor, depth); ++depth)
    tensor = move->getOperand(0);
  return tensor;
}

static ImplicitLocOpBuilder getBuilderAfter(Value value) {
  ImplicitLocOpBuilder b(value.getLoc(), value.getContext());
  b.setInsertionPointAfterValue(value);
  return b;
}

static Operation *getExtension(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(op) ? op : nullptr;
}

/// `term` is in the body of the op before which `b` builds. Gives it as a value
/// outside, if it is the same for all elements.
Value TensorNarrower::findZero(ImplicitLocOpBuilder &b, Value term) {
  if (IntegerRange range = ranges.get(term); range.low == range.high)
    return arith::ConstantIntOp::create(b, range.low, 32);
  Operation *generic = &*b.getInsertionPoint();
  auto isOutside = [&](Value value) {
    return value.getParentRegion()->getParentOp() != generic;
  };
  if (isOutside(term))
    return term;
  Operation *extension = getExtension(term);
  if (!extension)
    return {};
  Value zero = extension->getOperand(0);
  if (!isOutside(zero)) {
    OpOperand *input = getBodyInput(zero);
    auto type =
        input ? dyn_cast<RankedTensorType>(input->get().getType()) : nullptr;
    if (!type || !type.hasStaticShape() || type.getNumElements() != 1)
      return {};
    Value first = arith::ConstantIndexOp::create(b, 0);
    zero = tensor::ExtractOp::create(b, input->get(),
                                     SmallVector<Value>(type.getRank(), first));
  }
  return extendToI32(b, zero, isa<arith::ExtSIOp>(extension));
}

/// Matches an elementwise `ext(stored) - zero`, where `stored` can hold `zero`.
std::optional<NarrowTensor> TensorNarrower::findStored(Value source) {
  Value element = getYielded(source), term;
  if (!element)
    return std::nullopt;
  if (auto difference = element.getDefiningOp<arith::SubIOp>()) {
    element = difference.getLhs();
    term = difference.getRhs();
  }
  auto generic = source.getDefiningOp<linalg::LinalgOp>();
  Operation *extension = getExtension(element);
  OpOperand *input =
      extension ? getBodyInput(extension->getOperand(0)) : nullptr;
  if (!input || input->getOwner() != generic ||
      !isa<RankedTensorType>(input->get().getType()) ||
      generic.getMatchingIndexingMap(input) !=
          generic.getIndexingMapsArray().back() ||
      getType(input->get()).getShape() != getType(source).getShape())
    return std::nullopt;
  NarrowTensor found{input->get(), isa<arith::ExtSIOp>(extension), {}};
  if (!term)
    return found;
  IntegerRange range = ranges.get(term);
  if (range.low == 0 && range.high == 0)
    return found;
  if (!range.fits(getType(found.stored).getElementTypeBitWidth(),
                  found.isSigned))
    return std::nullopt;
  ImplicitLocOpBuilder b(generic.getLoc(), generic);
  found.zero = findZero(b, term);
  return found.zero ? std::optional(found) : std::nullopt;
}

NarrowTensor TensorNarrower::narrowSource(Value source, unsigned width,
                                          bool isSigned) {
  std::optional<NarrowTensor> from = findStored(source);
  ImplicitLocOpBuilder b = getBuilderAfter(source);
  Type type = b.getIntegerType(width);
  if (isSigned) {
    if (from && !from->zero && getElementTypeOrSelf(from->stored) == type)
      return {from->stored, true, {}};
    auto truncate = [&](Value x) -> Value {
      if (from)
        x = extendToI32(b, x, from->isSigned);
      if (from && from->zero)
        x = arith::SubIOp::create(b, x, from->zero);
      return arith::TruncIOp::create(b, type, x);
    };
    Value input = from ? from->stored : source;
    return {mapElements(b, input, type, truncate), true, {}};
  }
  if (!from || getElementTypeOrSelf(from->stored) != type)
    return {};
  if (!from->isSigned)
    return *from;
  // To flip the sign bit is to add 128, which the zero point must follow.
  Value sign = arith::ConstantIntOp::create(b, type, INT8_MIN);
  Value zero = arith::ConstantIntOp::create(b, -INT8_MIN, 32);
  if (from->zero)
    zero = b.createOrFold<arith::AddIOp>(from->zero, zero);
  Value flipped = mapElements(b, from->stored, type, [&](Value x) -> Value {
    return arith::XOrIOp::create(b, x, sign);
  });
  return {flipped, false, matchPattern(zero, m_Zero()) ? Value() : zero};
}

/// Gives a null tensor if there is no such form.
NarrowTensor TensorNarrower::narrow(Value wide, unsigned width, bool isSigned,
                                    int depth) {
  if (auto known = built.find({wide, width, isSigned}); known != built.end())
    return known->second;
  Operation *move = getMove(wide, depth);
  NarrowTensor x = move
                       ? narrow(move->getOperand(0), width, isSigned, depth + 1)
                       : narrowSource(wide, width, isSigned);
  if (move && x.stored) {
    ImplicitLocOpBuilder b = getBuilderAfter(wide);
    Value padding;
    if (isa<tensor::InsertSliceOp>(move))
      padding = createFilled(b, getSizes(b, wide), createStoredZero(b, x));
    Operation *copy = b.clone(*move);
    copy->setOperand(0, x.stored);
    if (padding)
      copy->setOperand(1, padding);
    x.stored = copy->getResult(0);
    x.stored.setType(getType(wide).clone(b.getIntegerType(width)));
  }
  return built[{wide, width, isSigned}] = x;
}

unsigned TensorNarrower::getWidth(Value wide) {
  IntegerRange range = ranges.get(getSource(wide));
  return range.fits(8) ? 8 : range.fits(16) ? 16 : 32;
}

bool TensorNarrower::isWithin(Value wide, int64_t limit) {
  IntegerRange range = ranges.get(getSource(wide));
  return range.low >= -limit && range.high <= limit;
}

NarrowTensor TensorNarrower::truncate(Value wide, unsigned width) {
  return narrow(wide, width, /*isSigned=*/true, /*depth=*/0);
}

std::optional<NarrowTensor> TensorNarrower::getUnsignedBytes(Value wide) {
  NarrowTensor x = narrow(wide, 8, /*isSigned=*/false, /*depth=*/0);
  return x.stored ? std::optional(x) : std::nullopt;
}

} // namespace mlird::codegen
