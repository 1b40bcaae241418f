//===- IntegerRanges.cpp - Bounds on integers and tensors of them ---------===//

#include "passes/codegen/Graph/IntegerRanges.h"

#include "passes/codegen/Graph/ConstantData.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::codegen {

/// These keep the time linear. A difference counts more, since the search
/// forks.
constexpr int maxRangeDepth = 24, depthOfDifference = 4;

IntegerRange IntegerRange::ofWidth(unsigned width, bool isSigned) {
  if (isSigned)
    return {llvm::minIntN(width), llvm::maxIntN(width)};
  return {0, static_cast<int64_t>(llvm::maxUIntN(width))};
}

bool IntegerRange::fits(unsigned width, bool isSigned) const {
  IntegerRange all = ofWidth(width, isSigned);
  return low >= all.low && high <= all.high;
}

OpOperand *getBodyInput(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto op = argument
                ? dyn_cast<linalg::LinalgOp>(argument.getOwner()->getParentOp())
                : nullptr;
  if (!op || !op.hasPureTensorSemantics() ||
      argument.getArgNumber() >= op.getNumDpsInputs())
    return nullptr;
  return op.getDpsInputOperand(argument.getArgNumber());
}

Value getYielded(Value tensor) {
  auto op = tensor.getDefiningOp<linalg::LinalgOp>();
  if (!op || !op.hasPureTensorSemantics() || op->getNumResults() != 1 ||
      !op.getIndexingMapsArray().back().isPermutation())
    return {};
  return op.getBlock()->getTerminator()->getOperand(0);
}

template <typename Byte>
static IntegerRange scanBytes(ArrayRef<char> bytes) {
  Byte low = bytes.front(), high = low;
  for (char byte : bytes) {
    low = std::min(low, static_cast<Byte>(byte));
    high = std::max(high, static_cast<Byte>(byte));
  }
  return {low, high};
}

static IntegerRange scanConstant(Value constant, unsigned width,
                                 bool isSigned) {
  std::optional<ConstantData> data = ConstantData::read(constant);
  if (!data || data->getBytes().empty())
    return IntegerRange::ofWidth(width, isSigned);
  if (width == 8)
    return (isSigned ? scanBytes<int8_t>
                     : scanBytes<uint8_t>)(data->getBytes());
  DenseIntElementsAttr dense;
  if (!matchPattern(constant, m_Constant(&dense)))
    return IntegerRange::ofWidth(width, isSigned);
  IntegerRange range{INT64_MAX, INT64_MIN};
  for (const APInt &element : dense) {
    int64_t value = APSInt(element, !isSigned).getExtValue();
    range = {std::min(range.low, value), std::max(range.high, value)};
    if (dense.isSplat())
      break;
  }
  return range;
}

IntegerRange IntegerRanges::find(Value value, bool isSigned, int depth) {
  unsigned width = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  IntegerRange all = IntegerRange::ofWidth(width, isSigned);
  auto follow = [&](Value from, bool asSigned) {
    IntegerRange range = find(from, asSigned, depth + 1);
    return range.fits(width, isSigned) ? range : all;
  };
  if (depth >= maxRangeDepth)
    return all;
  if (OpOperand *input = getBodyInput(value))
    return follow(input->get(), isSigned);
  if (Value yielded = getYielded(value))
    return follow(yielded, isSigned);
  Operation *op = value.getDefiningOp();
  if (!op)
    return all;
  if (APInt known; matchPattern(value, m_ConstantInt(&known))) {
    int64_t number = APSInt(known, !isSigned).getExtValue();
    return {number, number};
  }
  if (isa<arith::ConstantOp>(op)) {
    auto [entry, isNew] = constants[isSigned].try_emplace(value);
    if (isNew)
      entry->second = scanConstant(value, width, isSigned);
    return entry->second;
  }
  if (isa<arith::ExtSIOp, arith::ExtUIOp>(op))
    return follow(op->getOperand(0), isa<arith::ExtSIOp>(op));
  if (isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
          tensor::ExtractOp, tensor::ExtractSliceOp, tensor::ReshapeOp>(op))
    return follow(op->getOperand(0), isSigned);
  if (!isa<arith::SubIOp>(op))
    return all;
  depth += depthOfDifference;
  IntegerRange x = follow(op->getOperand(0), isSigned);
  IntegerRange y = follow(op->getOperand(1), isSigned);
  IntegerRange difference{x.low - y.high, x.high - y.low};
  return difference.fits(width, isSigned) ? difference : all;
}

} // namespace mlird::codegen
