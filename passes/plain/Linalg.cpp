//===- Linalg.cpp - Makes loops of a linalg op ----------------------------===//

// The loops are in the op's own order. An operand whose indices are linear in
// them is checked once, and has a pointer that moves in each loop:
//
//   linalg.generic ins(%x at (i + j)) outs(%y at (i))
//   =>   require(m - 1 + n - 1 < size of %x)
//        for i < m { px = x + i; py = y + i
//          for j < n { *py = body(*(px + j), *py) } }

#include "passes/codegen/Kernels/Sums.h"
#include "passes/plain/Lowerings.h"

#include "mlir/Dialect/Affine/Utils.h"

using namespace mlir;

namespace mlird::plain {
namespace {

/// An index, as a constant and a factor for each loop.
struct Linear {
  SmallVector<int64_t> factors;
  int64_t constant = 0;
};

struct Operand {
  /// Has no data for a scalar.
  Buffer buffer;
  AffineMap map;
  /// How many elements each loop moves on by, if every index is linear.
  std::optional<Words> steps;
  Value pointer;
  /// For a long sum of f32: the output, while `buffer` holds totals in f64.
  std::optional<Buffer> narrow;
  Value totals;
};

class Nest {
public:
  Nest(Builder &b, linalg::LinalgOp op) : b(b), op(op) {}

  Results build();

private:
  void findExtents();
  void require(Value condition, const Twine &problem, Word x, Word y);
  void findSteps(Operand &operand);
  void startTotals(Operand &output);
  void convert(const Buffer &from, const Buffer &to);
  Buffer locate(const Operand &operand, ArrayRef<Word> indices);
  void buildBody(ArrayRef<Word> indices);

  Builder &b;
  linalg::LinalgOp op;
  SmallVector<Operand, 0> operands;
  Words extents;
};

} // namespace

/// Adds `factor` times `expression` to `sum`, unless that is not linear.
static bool addTo(Linear &sum, AffineExpr expression, int64_t factor) {
  if (auto loop = dyn_cast<AffineDimExpr>(expression)) {
    sum.factors[loop.getPosition()] += factor;
    return true;
  }
  if (auto constant = dyn_cast<AffineConstantExpr>(expression)) {
    sum.constant += factor * constant.getValue();
    return true;
  }
  auto pair = dyn_cast<AffineBinaryOpExpr>(expression);
  if (pair && pair.getKind() == AffineExprKind::Add)
    return addTo(sum, pair.getLHS(), factor) &&
           addTo(sum, pair.getRHS(), factor);
  auto scale = pair ? dyn_cast<AffineConstantExpr>(pair.getRHS()) : nullptr;
  return scale && pair.getKind() == AffineExprKind::Mul &&
         addTo(sum, pair.getLHS(), factor * scale.getValue());
}

/// An op with no trips touches nothing, whatever its operands' sizes.
void Nest::require(Value condition, const Twine &problem, Word x, Word y) {
  for (Word extent : extents)
    if (condition && getConstantIntValue(extent).value_or(0) == 0)
      condition = b.either(condition, b.test(Predicate::eq, extent, b.word(0)));
  b.require(condition, problem, x, y);
}

/// The verifier has seen to it that each loop is some index by itself.
void Nest::findExtents() {
  extents.resize(op.getNumLoops());
  for (Operand &operand : operands)
    for (auto [index, size] :
         llvm::zip(operand.map.getResults(), operand.buffer.sizes))
      if (auto loop = dyn_cast<AffineDimExpr>(index);
          loop && !extents[loop.getPosition()])
        extents[loop.getPosition()] = size;
  for (Operand &operand : operands)
    for (auto [index, size] :
         llvm::zip(operand.map.getResults(), operand.buffer.sizes))
      if (auto loop = dyn_cast<AffineDimExpr>(index)) {
        Word extent = extents[loop.getPosition()];
        require(b.test(Predicate::eq, extent, size),
                "the sizes %lld and %lld must be the same", extent, size);
      }
}

void Nest::findSteps(Operand &operand) {
  SmallVector<Linear> indices(operand.map.getNumResults(),
                              {SmallVector<int64_t>(extents.size())});
  for (auto [index, expression] : llvm::zip(indices, operand.map.getResults()))
    if (!addTo(index, expression, 1))
      return;
  Buffer &buffer = operand.buffer;
  Words &steps = operand.steps.emplace(extents.size(), b.word(0));
  Word start = b.word(0);
  for (auto [index, expression, size, stride] : llvm::zip_equal(
           indices, operand.map.getResults(), buffer.sizes, buffer.strides)) {
    start = b.add(start, b.multiply(b.word(index.constant), stride));
    for (auto [factor, step] : llvm::zip(index.factors, steps))
      step = b.add(step, b.multiply(b.word(factor), stride));
    if (isa<AffineDimExpr>(expression))
      continue;
    Word least = b.word(index.constant), most = least;
    for (auto [factor, extent] : llvm::zip(index.factors, extents)) {
      if (factor == 0)
        continue;
      Word &end = factor < 0 ? least : most;
      end = b.add(end, b.multiply(b.word(factor), b.add(extent, b.word(-1))));
    }
    for (Word end : {least, most})
      require(b.test(Predicate::ult, end, size),
              "index %lld is out of bounds for size %lld", end, size);
  }
  operand.pointer =
      b.getAddress(buffer.data, b.getStoredType(buffer.element), start);
}

void Nest::convert(const Buffer &from, const Buffer &to) {
  b.forEach(from.sizes, [&](ArrayRef<Word> indices) {
    b.store(codegen::convertSum(b, b.load(from, indices), to.element), to,
            indices);
  });
}

void Nest::startTotals(Operand &output) {
  const Buffer &narrow = output.narrow.emplace(output.buffer);
  Type wide = codegen::getTotalType(narrow.element);
  output.totals = b.createTensor(wide, narrow.sizes);
  output.buffer = b.getNew(output.totals, wide, narrow.sizes);
  convert(narrow, output.buffer);
}

/// The operand's element of this trip, as a buffer of rank 0.
Buffer Nest::locate(const Operand &operand, ArrayRef<Word> indices) {
  if (operand.steps)
    return {operand.pointer, operand.buffer.element};
  auto loops =
      llvm::map_to_vector(indices, [&](Word i) { return b.toIndex(i); });
  Words place;
  for (AffineExpr index : operand.map.getResults())
    place.push_back(
        b.toWord(affine::expandAffineExpr(b, b.getLoc(), index, loops, {})));
  b.checkIndices(operand.buffer, place);
  return {b.locate(operand.buffer, place), operand.buffer.element};
}

Results inlineBody(Builder &b, Block &body, ValueRange arguments) {
  for (auto [argument, value] : llvm::zip(body.getArguments(), arguments))
    if (!argument.use_empty())
      argument.replaceAllUsesWith(value);
  b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                       body.getOperations(), body.begin(),
                                       std::prev(body.end()));
  return Results(body.getTerminator()->getOperands());
}

void Nest::buildBody(ArrayRef<Word> indices) {
  // Those of the linalg ops inside are gone already.
  op.getBlock()->walk([&](linalg::IndexOp index) {
    index.replaceAllUsesWith(b.toIndex(indices[index.getDim()]));
    index.erase();
  });
  SmallVector<Value> arguments;
  for (auto [use, argument] : llvm::zip(op.getOpOperandsMatchingBBargs(),
                                        op.getBlock()->getArguments())) {
    const Operand &operand = operands[use->getOperandNumber()];
    if (!operand.buffer.data || argument.use_empty())
      arguments.push_back(use->get());
    else if (operand.narrow)
      arguments.push_back(codegen::createNegativeZero(b, argument.getType()));
    else
      arguments.push_back(b.load(locate(operand, indices), {}));
  }
  Results yielded = inlineBody(b, *op.getBlock(), arguments);
  for (auto [value, use] : llvm::zip(yielded, op.getDpsInitsMutable())) {
    const Operand &output = operands[use.getOperandNumber()];
    Buffer element = locate(output, indices);
    if (output.narrow)
      value = codegen::addToTotal(b, b.load(element, {}), value);
    b.store(value, element, {});
  }
}

Results Nest::build() {
  Results results;
  for (OpOperand &use : op->getOpOperands()) {
    Operand &operand = operands.emplace_back();
    operand.map = op.getMatchingIndexingMap(&use);
    auto tensor = dyn_cast<RankedTensorType>(use.get().getType());
    if (tensor && op.isDpsInit(&use))
      operand.buffer =
          b.getBuffer(results.emplace_back(b.makeWritable(use.get())), tensor);
    else if (isBuffer(use.get().getType()))
      operand.buffer = b.getBuffer(use.get());
  }
  findExtents();
  for (OpOperand &use : op.getDpsInitsMutable())
    // One running total in f32 would be further from the exact sum than what
    // the code generator promises.
    if (codegen::isLongSum(op, use))
      startTotals(operands[use.getOperandNumber()]);
  for (Operand &operand : operands)
    if (operand.buffer.data)
      findSteps(operand);

  {
    OpBuilder::InsertionGuard guard(b);
    Words indices;
    for (auto [loop, extent] : llvm::enumerate(extents)) {
      Word index = indices.emplace_back(b.enterLoop(extent));
      for (Operand &operand : operands)
        if (operand.steps)
          operand.pointer = b.getAddress(
              operand.pointer, b.getStoredType(operand.buffer.element),
              b.multiply(index, (*operand.steps)[loop]));
    }
    buildBody(indices);
  }
  for (Operand &operand : operands) {
    if (!operand.narrow)
      continue;
    convert(operand.buffer, *operand.narrow);
    b.call("release", nullptr, operand.totals);
  }
  return results;
}

Results lowerLinalgOp(Builder &b, linalg::LinalgOp op) {
  return Nest(b, op).build();
}

} // namespace mlird::plain
