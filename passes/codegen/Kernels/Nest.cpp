//===- Nest.cpp - A linalg op seen as loops -------------------------------===//

#include "passes/codegen/Kernels/Nest.h"

#include "passes/codegen/Kernels/Sums.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace mlird::codegen {

/// The body is copied for each vector of a tile.
constexpr size_t maxBodyOps = 64;

bool Access::isContiguousIn(Loop loop) const {
  if (!variesWith(loop) ||
      map.dropResult(map.getNumResults() - 1).isFunctionOfDim(loop) ||
      !cast<MemRefType>(buffer.getType()).isLastDimUnitStride())
    return false;
  AffineExpr index = map.getResults().back();
  AffineExpr dim = getAffineDimExpr(loop, map.getContext());
  return simplifyAffineExpr(index.replace(dim, dim + 1) - index,
                            map.getNumDims(), /*numSymbols=*/0) == 1;
}

/// Whether a vector of these lies in memory as an array of them does.
static bool isStorable(Type type) {
  return type.isF32() || type.isF64() || type.isF16() || type.isBF16() ||
         llvm::any_of(ArrayRef<unsigned>{8, 16, 32, 64}, [&](unsigned width) {
           return type.isSignlessInteger(width);
         });
}

static bool isLaneType(Type type) {
  return isStorable(type) || type.isIndex() || type.isSignlessInteger(1);
}

/// Other math ops become a call for each lane, which gains nothing.
static bool hasVectorForm(Operation &op) {
  if (!llvm::all_of(op.getOperandTypes(), isLaneType) ||
      !llvm::all_of(op.getResultTypes(), isLaneType))
    return false;
  if (isa<linalg::IndexOp, linalg::YieldOp, arith::ConstantOp, math::AbsFOp,
          math::AbsIOp, math::SqrtOp>(op))
    return true;
  return isa_and_present<arith::ArithDialect>(op.getDialect()) &&
         OpTrait::hasElementwiseMappableTraits(&op);
}

FailureOr<Nest> Nest::match(linalg::LinalgOp op, bool reassociate,
                            Decline decline) {
  if (!op.hasPureBufferSemantics())
    return decline("it is not on buffers");
  if (op.getNumDpsInits() == 0)
    return decline("it has no output");

  Nest nest{.body = op.getBlock(), .extents = op.getStaticLoopRanges()};
  for (OpOperand &operand : op->getOpOperands()) {
    Access access{operand.get(), op.getMatchingIndexingMap(&operand),
                  op.getMatchingBlockArgument(&operand)};
    bool isInput = op.isDpsInput(&operand);
    if (isInput && access.argument.use_empty())
      continue;
    if (access.map.getNumSymbols() != 0)
      return decline("an indexing map has symbols");
    if (!isInput && reassociate)
      access.additions = countAdditions(op, operand);
    (isInput ? nest.inputs : nest.outputs).push_back(access);
  }

  // Each element of the outputs must belong to one point of the parallel loops.
  AffineMap map = nest.outputs.front().map;
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return decline("an output is not indexed by plain loop variables");
  if (llvm::any_of(nest.outputs,
                   [&](const Access &output) { return output.map != map; }))
    return decline("its outputs have different indexing maps");
  for (auto [loop, extent] : llvm::enumerate(nest.extents))
    if (!map.isFunctionOfDim(loop) && extent != 1)
      nest.reduction.push_back(loop);
  for (AffineExpr index : map.getResults())
    if (auto loop = dyn_cast<AffineDimExpr>(index);
        loop && nest.extents[loop.getPosition()] != 1)
      nest.parallel.push_back(loop.getPosition());
  if (nest.reduction.empty())
    return decline("it reduces nothing, so its loops are left to LLVM");
  if (llvm::is_contained(nest.extents, 0))
    return decline("one of its loops is empty");
  return nest;
}

LogicalResult Nest::checkForVectors(Decline decline) const {
  if (body->getOperations().size() > maxBodyOps)
    return decline("its body has more than " + Twine(maxBodyOps) + " ops");
  for (const Access &access : llvm::concat<const Access>(inputs, outputs)) {
    auto type = dyn_cast<MemRefType>(access.buffer.getType());
    if (!type || !type.isStrided())
      return decline("an operand is not a strided buffer");
    if (!isStorable(type.getElementType()))
      return decline("an operand's elements are not floats of 16 to 64 bits "
                     "or signless integers of 8 to 64 bits");
  }
  for (Operation &op : *body)
    if (!hasVectorForm(op))
      return decline("'" + op.getName().getStringRef() +
                     "' in its body has no form on vectors");
  return success();
}

bool Nest::mayReach(Loop loop, int64_t trips) const {
  return ShapedType::isDynamic(extents[loop]) || extents[loop] >= trips;
}

bool Nest::streamsAlong(Loop loop) const {
  auto varying = llvm::make_filter_range(
      inputs, [&](const Access &input) { return input.variesWith(loop); });
  return !varying.empty() && llvm::all_of(varying, [&](const Access &input) {
    return input.isContiguousIn(loop);
  });
}

unsigned Nest::getElementBits() const {
  unsigned bits = 0;
  for (const Access &access : llvm::concat<const Access>(inputs, outputs))
    bits = std::max(bits, access.argument.getType().getIntOrFloatBitWidth());
  return bits;
}

Operation *Nest::getCombiner() const {
  BlockArgument accumulator = outputs.front().argument;
  if (outputs.size() != 1 || !accumulator.hasOneUse())
    return nullptr;
  Operation *op = *accumulator.user_begin();
  bool isCombiner = op->getNumOperands() == 2 && op->getNumResults() == 1 &&
                    op->hasOneUse() &&
                    *op->user_begin() == body->getTerminator();
  return isCombiner ? op : nullptr;
}

} // namespace mlird::codegen
