//===- ShapeOps.cpp - Ops that move elements ------------------------------===//

#include "passes/stablehlo/IR/ShapeOps.h"

#include "passes/stablehlo/IR/Checks.h"
#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlird::stablehlo;

static constexpr int64_t dynamic = ShapedType::kDynamic;

static LogicalResult checkAxis(Operation *op, uint64_t axis, Value tensor) {
  return checkAxes(op, "dimension", int64_t(axis), typeOf(tensor).getRank());
}

/// Checks that the lists have an entry for each dimension of the first operand.
static LogicalResult checkLengths(Operation *op, StringRef what,
                                  std::initializer_list<size_t> lengths) {
  return success(llvm::all_of(lengths, [&](size_t length) {
    return succeeded(
        checkCount(op, what, length, typeOf(op->getOperand(0)).getRank()));
  }));
}

/// Checks that the vectors have an entry for each dimension of the result.
static LogicalResult checkSizeOperands(Operation *op, ValueRange vectors) {
  return success(llvm::all_of(vectors, [&](Value vector) {
    int64_t length = typeOf(vector).getDimSize(0);
    return length == dynamic ||
           succeeded(checkCount(op, "sizes, one for each dimension", length,
                                typeOf(op->getResult(0)).getRank()));
  }));
}

static LogicalResult checkElementsKept(Operation *op) {
  return checkResult(op, typeOf(op->getResult(0)).getShape());
}

LogicalResult IotaOp::verify() {
  return checkAxis(*this, getIotaDimension(), getOutput());
}

LogicalResult BroadcastOp::verify() {
  if (llvm::any_of(getBroadcastSizes(), [](int64_t size) { return size < 0; }))
    return emitOpError("has a negative size");
  SmallVector<int64_t> shape(getBroadcastSizes());
  llvm::append_range(shape, getOperand().getType().getShape());
  return checkResult(*this, shape);
}

static LogicalResult verifyBroadcast(Operation *op, ArrayRef<int64_t> axes) {
  RankedTensorType result = typeOf(op->getResult(0));
  if (failed(checkLengths(op, "dims", {axes.size()})) ||
      failed(checkAxes(op, "dims", axes, result.getRank())))
    return failure();
  SmallVector<int64_t> shape(result.getRank(), dynamic);
  for (auto [axis, size] :
       llvm::zip(axes, typeOf(op->getOperand(0)).getShape()))
    if (size != 1)
      shape[axis] = size;
  return checkResult(op, shape);
}

LogicalResult BroadcastInDimOp::verify() {
  return verifyBroadcast(*this, getBroadcastDimensions());
}

LogicalResult ConcatenateOp::verify() {
  if (getInputs().empty())
    return emitOpError("has no operands");
  if (failed(checkAxis(*this, getDimension(), getResult())))
    return failure();
  SmallVector<int64_t> shape(getType().getShape());
  int64_t &length = shape[getDimension()] = dynamic;
  std::optional<int64_t> total = 0;
  for (Value input : getInputs()) {
    if (failed(checkTypes(*this, "each operand", input.getType(),
                          getType().clone(shape))))
      return failure();
    int64_t size = typeOf(input).getDimSize(getDimension());
    total = total && size != dynamic ? llvm::checkedAdd(*total, size)
                                     : std::nullopt;
  }
  length = total.value_or(dynamic);
  return checkResult(*this, shape);
}

LogicalResult PadOp::verify() {
  ArrayRef<int64_t> lows = getEdgePaddingLow(), highs = getEdgePaddingHigh(),
                    gaps = getInteriorPadding();
  if (failed(checkLengths(*this, "amounts of padding",
                          {lows.size(), highs.size(), gaps.size()})) ||
      failed(checkTypes(*this, "its padding value", getPaddingValue().getType(),
                        getType().clone(ArrayRef<int64_t>()))))
    return failure();
  SmallVector<int64_t> shape(getOperand().getType().getShape());
  for (auto [size, low, high, gap] : llvm::zip(shape, lows, highs, gaps)) {
    if (gap < 0)
      return emitOpError("has negative interior padding");
    if (size == dynamic)
      continue;
    __int128 padded =
        __int128(gap) * std::max<int64_t>(size - 1, 0) + size + low + high;
    if (padded < 0 || padded > INT64_MAX)
      return emitOpError("pads a dimension to a size that is out of range");
    size = padded;
  }
  return checkResult(*this, shape);
}

LogicalResult ReshapeOp::verify() {
  RankedTensorType input = getOperand().getType();
  if (input.hasStaticShape() && getType().hasStaticShape() &&
      failed(checkCount(*this, "elements in its result",
                        getType().getNumElements(), input.getNumElements())))
    return failure();
  return checkElementsKept(*this);
}

LogicalResult ReverseOp::verify() {
  return failure(
      failed(checkAxes(*this, "dims", getDimensions(), getType().getRank())) ||
      failed(checkResult(*this, getOperand().getType().getShape())));
}

LogicalResult TransposeOp::verify() {
  RankedTensorType input = getOperand().getType();
  if (failed(checkLengths(*this, "dims", {getPermutation().size()})) ||
      failed(checkAxes(*this, "dims", getPermutation(), input.getRank())))
    return failure();
  return checkResult(*this,
                     llvm::map_to_vector(getPermutation(), [&](int64_t axis) {
                       return input.getDimSize(axis);
                     }));
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

LogicalResult SliceOp::verify() {
  if (failed(checkLengths(*this, "ranges",
                          {getStartIndices().size(), getLimitIndices().size(),
                           getStrides().size()})))
    return failure();
  SmallVector<int64_t> shape(getOperand().getType().getShape());
  for (auto [size, start, limit, stride] :
       llvm::zip(shape, getStartIndices(), getLimitIndices(), getStrides())) {
    if (start < 0 || limit < start || stride < 1 ||
        (size != dynamic && limit > size))
      return emitOpError() << "has the range " << start << ':' << limit << ':'
                           << stride << ", which does not fit its operand";
    size = llvm::divideCeilSigned(limit - start, stride);
  }
  return checkResult(*this, shape);
}

/// Checks a box of `sizes` at `starts` in the first operand.
static LogicalResult checkBox(Operation *op, ValueRange starts,
                              ArrayRef<int64_t> sizes) {
  if (failed(checkLengths(op, "start indices", {starts.size()})) ||
      failed(checkLengths(op, "dimensions in its slice", {sizes.size()})))
    return failure();
  if (!llvm::all_equal(starts.getTypes()))
    return op->emitOpError("expects its start indices to have one type");
  for (auto [size, whole] :
       llvm::zip(sizes, typeOf(op->getOperand(0)).getShape()))
    if (whole != dynamic && size > whole)
      return op->emitOpError()
             << "takes " << size << " elements of a dimension of " << whole;
  return success();
}

LogicalResult DynamicSliceOp::verify() {
  if (llvm::any_of(getSliceSizes(), [](int64_t size) { return size < 0; }))
    return emitOpError("has a negative size");
  return failure(failed(checkBox(*this, getStartIndices(), getSliceSizes())) ||
                 failed(checkResult(*this, getSliceSizes())));
}

LogicalResult DynamicUpdateSliceOp::verify() {
  RankedTensorType update = getUpdate().getType();
  return failure(
      failed(checkBox(*this, getStartIndices(), update.getShape())) ||
      failed(checkTypes(*this, "its update", update,
                        getType().clone(update.getShape()))) ||
      failed(checkResult(*this, getOperand().getType().getShape())));
}

/// `[0:4, 1:9:2]`
static ParseResult parseRanges(OpAsmParser &parser, DenseI64ArrayAttr &starts,
                               DenseI64ArrayAttr &limits,
                               DenseI64ArrayAttr &strides) {
  SmallVector<int64_t> first, last, step;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        step.push_back(1);
        return failure(parser.parseInteger(first.emplace_back()) ||
                       parser.parseColon() ||
                       parser.parseInteger(last.emplace_back()) ||
                       (succeeded(parser.parseOptionalColon()) &&
                        parser.parseInteger(step.back())));
      }))
    return failure();
  starts = parser.getBuilder().getDenseI64ArrayAttr(first);
  limits = parser.getBuilder().getDenseI64ArrayAttr(last);
  strides = parser.getBuilder().getDenseI64ArrayAttr(step);
  return success();
}

static void printRanges(OpAsmPrinter &printer, Operation *,
                        ArrayRef<int64_t> starts, ArrayRef<int64_t> limits,
                        ArrayRef<int64_t> strides) {
  printer << '[';
  llvm::interleaveComma(llvm::zip(starts, limits, strides), printer,
                        [&](auto range) {
                          auto [start, limit, stride] = range;
                          printer << start << ':' << limit;
                          if (stride != 1)
                            printer << ':' << stride;
                        });
  printer << ']';
}

//===----------------------------------------------------------------------===//
// Dynamic shapes
//===----------------------------------------------------------------------===//

LogicalResult DynamicBroadcastInDimOp::verify() {
  return failure(failed(checkSizeOperands(*this, getOutputDimensions())) ||
                 failed(verifyBroadcast(*this, getBroadcastDimensions())));
}

LogicalResult DynamicIotaOp::verify() {
  return failure(failed(checkSizeOperands(*this, getOutputShape())) ||
                 failed(checkAxis(*this, getIotaDimension(), getResult())));
}

static LogicalResult checkRankKept(Operation *op) {
  return checkResult(
      op, SmallVector<int64_t>(typeOf(op->getOperand(0)).getRank(), dynamic));
}

LogicalResult DynamicPadOp::verify() {
  return failure(failed(checkRankKept(*this)) ||
                 failed(checkSizeOperands(*this, getOperands().drop_front(2))));
}

LogicalResult DynamicReshapeOp::verify() {
  return failure(failed(checkElementsKept(*this)) ||
                 failed(checkSizeOperands(*this, getOutputShape())));
}

LogicalResult RealDynamicSliceOp::verify() {
  return failure(failed(checkRankKept(*this)) ||
                 failed(checkSizeOperands(*this, getOperands().drop_front())));
}

LogicalResult GetDimensionSizeOp::verify() {
  return checkAxis(*this, getDimension(), getOperand());
}

LogicalResult SetDimensionSizeOp::verify() {
  return failure(failed(checkRankKept(*this)) ||
                 failed(checkAxis(*this, getDimension(), getOperand())));
}

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/ShapeOps.cpp.inc"

void StablehloDialect::addShapeOps() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/ShapeOps.cpp.inc"
      >();
}
