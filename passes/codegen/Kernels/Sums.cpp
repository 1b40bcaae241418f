//===- Sums.cpp - Finds the f32 sums of a linalg op -----------------------===//

#include "passes/codegen/Kernels/Sums.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::codegen {
namespace {

/// A value that is the accumulator, or one part of a complex one, plus terms
/// that do not depend on it.
struct RunningSum {
  enum class Part : uint8_t { Whole, Real, Imaginary };

  Part part = Part::Whole;
  int64_t additions = 0;
};

/// Follows an accumulator through a body.
class SumTracer {
public:
  explicit SumTracer(BlockArgument accumulator) {
    sums[accumulator] = RunningSum();
  }

  /// Whether all that `op` makes of running sums is another one.
  bool visit(Operation *op);

  std::optional<RunningSum> find(Value value) const {
    auto found = sums.find(value);
    return found == sums.end() ? std::nullopt : std::optional(found->second);
  }

private:
  std::optional<RunningSum> follow(Operation *op) const;
  std::optional<RunningSum> findEither(Value x, Value y) const;

  DenseMap<Value, RunningSum> sums;
};

} // namespace

std::optional<RunningSum> SumTracer::findEither(Value x, Value y) const {
  std::optional<RunningSum> first = find(x), second = find(y);
  if (!first || !second || first->part != second->part)
    return std::nullopt;
  return first->additions > second->additions ? first : second;
}

/// Some operand of `op` is a running sum.
std::optional<RunningSum> SumTracer::follow(Operation *op) const {
  using Part = RunningSum::Part;
  if (auto choice = dyn_cast<arith::SelectOp>(op))
    return findEither(choice.getTrueValue(), choice.getFalseValue());
  if (auto pair = dyn_cast<complex::CreateOp>(op)) {
    std::optional<RunningSum> re = find(pair.getReal()),
                              im = find(pair.getImaginary());
    if (!re || !im || re->part != Part::Real || im->part != Part::Imaginary)
      return std::nullopt;
    return RunningSum{Part::Whole, std::max(re->additions, im->additions)};
  }

  SmallVector<OpOperand *> running;
  for (OpOperand &operand : op->getOpOperands())
    if (sums.contains(operand.get()))
      running.push_back(&operand);
  if (running.size() != 1)
    return std::nullopt;
  RunningSum sum = sums.at(running.front()->get());
  unsigned position = running.front()->getOperandNumber();
  if (isa<arith::AddFOp, complex::AddOp>(op) ||
      (isa<arith::SubFOp, complex::SubOp>(op) && position == 0) ||
      (isa<math::FmaOp>(op) && position == 2))
    return RunningSum{sum.part, sum.additions + 1};
  if (isa<complex::ReOp, complex::ImOp>(op))
    return RunningSum{isa<complex::ReOp>(op) ? Part::Real : Part::Imaginary,
                      sum.additions};
  if (isa<arith::ExtFOp>(op) ||
      (isa<arith::TruncFOp>(op) && op->getResult(0).getType().isF32() &&
       !op->hasAttr("roundingmode")))
    return sum;
  return std::nullopt;
}

bool SumTracer::visit(Operation *op) {
  auto note = [&](Value value, std::optional<RunningSum> sum) {
    if (sum)
      sums[value] = *sum;
    return sum.has_value();
  };
  // The branch comes after what it holds.
  if (isa<scf::YieldOp>(op) && isa<scf::IfOp>(op->getParentOp()))
    return true;
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return llvm::all_of(branch.getResults(), [&](OpResult result) {
      Value x = branch.thenYield().getOperand(result.getResultNumber());
      Value y = branch.elseYield().getOperand(result.getResultNumber());
      return (!find(x) && !find(y)) || note(result, findEither(x, y));
    });
  if (llvm::none_of(op->getOperands(),
                    [&](Value operand) { return sums.contains(operand); }))
    return true;
  return op->getNumResults() == 1 && note(op->getResult(0), follow(op));
}

int64_t countAdditions(linalg::LinalgOp op, OpOperand &output) {
  BlockArgument accumulator = op.getMatchingBlockArgument(&output);
  Type type = accumulator.getType();
  if (auto pair = dyn_cast<ComplexType>(type))
    type = pair.getElementType();
  if (!type.isF32() || accumulator.use_empty() ||
      llvm::count(op->getOperands(), output.get()) != 1)
    return 0;

  SumTracer tracer(accumulator);
  Operation *yield = op.getBlock()->getTerminator();
  WalkResult walk = op.getBlock()->walk([&](Operation *inner) {
    bool isFine = !llvm::is_contained(inner->getOperands(), output.get()) &&
                  (inner == yield || tracer.visit(inner));
    return isFine ? WalkResult::advance() : WalkResult::interrupt();
  });
  OpOperand *own = op.getMatchingYieldValue(&output);
  if (walk.wasInterrupted() ||
      llvm::any_of(yield->getOpOperands(), [&](OpOperand &yielded) {
        return &yielded != own && tracer.find(yielded.get());
      }))
    return 0;
  return tracer.find(own->get()).value_or(RunningSum()).additions;
}

Value createNegativeZero(ImplicitLocOpBuilder &b, Type type) {
  auto pair = dyn_cast<ComplexType>(type);
  if (!pair)
    return arith::ConstantOp::create(b, b.getFloatAttr(type, -0.0));
  Value zero = createNegativeZero(b, pair.getElementType());
  return complex::CreateOp::create(b, type, zero, zero);
}

Type getTotalType(Type type) {
  Type wide = Float64Type::get(type.getContext());
  return isa<ComplexType>(type) ? ComplexType::get(wide) : wide;
}

Value convertSum(ImplicitLocOpBuilder &b, Value value, Type type) {
  type = getElementTypeOrSelf(type);
  if (getElementTypeOrSelf(value) == type)
    return value;
  auto vector = dyn_cast<VectorType>(value.getType());
  if (type.isF64())
    return arith::ExtFOp::create(b, vector ? vector.clone(type) : type, value);
  if (type.isF32())
    return arith::TruncFOp::create(b, vector ? vector.clone(type) : type,
                                   value);
  Type part = cast<ComplexType>(type).getElementType();
  Value re = convertSum(b, complex::ReOp::create(b, value), part);
  Value im = convertSum(b, complex::ImOp::create(b, value), part);
  return complex::CreateOp::create(b, type, re, im);
}

Value addToTotal(ImplicitLocOpBuilder &b, Value total, Value part) {
  part = convertSum(b, part, total.getType());
  if (isa<ComplexType>(total.getType()))
    return complex::AddOp::create(b, total, part);
  return arith::AddFOp::create(b, total, part);
}

static void convertBuffer(ImplicitLocOpBuilder &b, Value from, Value to) {
  auto type = cast<MemRefType>(to.getType());
  AffineMap same = b.getMultiDimIdentityMap(type.getRank());
  linalg::GenericOp::create(
      b, from, to, ArrayRef{same, same},
      SmallVector<utils::IteratorType>(type.getRank(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &builder, Location loc, ValueRange elements) {
        ImplicitLocOpBuilder inside(loc, builder);
        linalg::YieldOp::create(
            inside, convertSum(inside, elements[0], type.getElementType()));
      });
}

bool isLongSum(linalg::LinalgOp op, OpOperand &output) {
  uint64_t additions = countAdditions(op, output);
  AffineMap map = op.getMatchingIndexingMap(&output);
  for (auto [loop, extent] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!llvm::is_contained(map.getResults(),
                            getAffineDimExpr(loop, op.getContext())))
      additions = llvm::SaturatingMultiply<uint64_t>(
          additions, ShapedType::isDynamic(extent) ? UINT64_MAX : extent);
  return additions > maxRoundings;
}

///   out += x   =>   total = extf(out)
///                   total += extf(-0.0 + x)
///                   out = truncf(total)
void widenSums(linalg::GenericOp op) {
  for (OpOperand &output : op.getDpsInitsMutable()) {
    if (!isLongSum(op, output))
      continue;
    ImplicitLocOpBuilder b(op.getLoc(), op);
    BlockArgument accumulator = op.getMatchingBlockArgument(&output);
    Type wide = getTotalType(accumulator.getType());
    Value narrow = output.get();
    Value totals = memref::AllocOp::create(
        b, memref::getMixedSizes(b, op.getLoc(), narrow), wide);
    convertBuffer(b, narrow, totals);
    accumulator.replaceAllUsesWith(
        createNegativeZero(b, accumulator.getType()));
    accumulator.setType(wide);
    output.set(totals);

    OpOperand *yielded = op.getMatchingYieldValue(&output);
    b.setInsertionPoint(yielded->getOwner());
    yielded->set(addToTotal(b, accumulator, yielded->get()));
    b.setInsertionPointAfter(op);
    convertBuffer(b, totals, narrow);
    memref::DeallocOp::create(b, totals);
  }
}

} // namespace mlird::codegen
