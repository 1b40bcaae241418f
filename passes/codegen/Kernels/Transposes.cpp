//===- Transposes.cpp - Turns squares of elements in registers ------------===//

#include "passes/codegen/Kernels/Transposes.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mlird::codegen {

/// The last square of a loop moves back to end with it, so a copy has a margin
/// before its first row and its first column.
constexpr int64_t margin = maxSquareSide;
constexpr int64_t rowStride = margin + TurnedInput::columns;

/// Interleaves the two halves of the rows, again and again.
Values transpose(NestBuilder &b, Values rows) {
  size_t half = rows.size() / 2;
  SmallVector<int64_t> low, high;
  for (int64_t lane : llvm::seq<int64_t>(half)) {
    low.append({lane, lane + 2 * int64_t(half)});
    high.append({lane + int64_t(half), lane + 3 * int64_t(half)});
  }
  for (size_t done = 1; done < rows.size(); done *= 2) {
    Values next;
    for (size_t row : llvm::seq(half))
      for (ArrayRef<int64_t> mask : {ArrayRef(low), ArrayRef(high)})
        next.push_back(
            vector::ShuffleOp::create(b, rows[row], rows[row + half], mask));
    rows = next;
  }
  return rows;
}

std::optional<Loop> TurnedInput::findRow(const Nest &nest,
                                         const Access &input) {
  auto holdsSquare = [&](Loop loop) {
    return nest.extents[loop] >= maxSquareSide && !input.getBlock(loop);
  };
  Loop column = nest.parallel.back();
  if (!nest.reduction.empty() || !input.variesWith(column) ||
      input.isContiguousIn(column) || !holdsSquare(column))
    return std::nullopt;
  for (Loop loop : nest.parallel)
    if (input.isContiguousIn(loop) && holdsSquare(loop))
      return loop;
  return std::nullopt;
}

TurnedInput::TurnedInput(NestBuilder &b, const Access &input, Loop row)
    : b(b), input(input), row(row), column(b.nest.parallel.back()),
      memory(b.reserve(input.argument.getType(), (margin + rows) * rowStride)) {
}

Value TurnedInput::getOffset() {
  auto getIndex = [&](Loop loop) {
    return b.add(b.subtract(b.position[loop], b.getSpan(loop).begin), margin);
  };
  Value first = b.multiply(getIndex(row), rowStride);
  return b.add(first, getIndex(column));
}

void TurnedInput::copy(int64_t side) {
  auto forSquares = [&](Loop loop, function_ref<void()> emit) {
    Span span = b.getSpan(loop);
    int64_t extent = b.nest.extents[loop];
    b.repeat(span.begin, span.end, side, [&](Value trip) {
      if (extent % side != 0)
        trip = arith::MinSIOp::create(b, trip, b.getIndex(extent - side));
      b.position[loop] = trip;
      emit();
    });
  };
  forSquares(column, [&] {
    forSquares(row, [&] {
      Value first = b.position[column], offset = getOffset();
      Values square;
      for (int64_t each : llvm::seq(side)) {
        b.position[column] = b.add(first, each);
        square.push_back(b.load(input, {row, side}));
      }
      for (auto [index, vector] : llvm::enumerate(transpose(b, square)))
        b.storeAt(vector, memory, b.add(offset, int64_t(index) * rowStride));
    });
  });
}

Value TurnedInput::load(Lanes lanes) {
  return b.loadAt(memory, getOffset(), lanes.count);
}

} // namespace mlird::codegen
