//===- ProductOperators.cpp - dot_general, dot and fft --------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Fourier.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/stablehlo/ToLinalg/Operands.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

namespace {
/// The dimensions of one operand that are paired with those of the other.
struct Pairing {
  ArrayRef<int64_t> batching, contracting;
};
} // namespace

/// Paired dimensions are labelled by their place in `pairing`. The others get
/// labels from `nextLabel` on, which are added to `result`.
static Labels labelOperand(Emitter &b, const Tensor &x, Pairing pairing,
                           int64_t &nextLabel, Labels &result) {
  auto paired = llvm::to_vector(pairing.batching);
  llvm::append_range(paired, pairing.contracting);
  SmallVector<int64_t> free =
      getOtherDimensions(b, paired, x.getRank(), "dot_dimension_numbers");
  if (b.hasFailed())
    return {};
  Labels labels(x.getRank());
  for (auto [label, axis] : llvm::enumerate(paired))
    labels[axis] = static_cast<int64_t>(label);
  for (int64_t axis : free)
    labels[axis] = result.emplace_back(nextLabel++);
  return labels;
}

static Tensors multiply(Emitter &b, Node &node, Pairing left, Pairing right) {
  // Full precision satisfies every request for less.
  node.ignore("precision_config");
  Type type = getResultElementType(b, node);
  Tensor x = node.input(0), y = node.input(1);
  b.require(left.batching.size() == right.batching.size() &&
                left.contracting.size() == right.contracting.size(),
            "the operands differ in their numbers of batching or contracting "
            "dimensions");
  Labels result =
      llvm::to_vector(llvm::seq<int64_t>(std::ssize(left.batching)));
  int64_t nextLabel = std::ssize(left.batching) + std::ssize(left.contracting);
  Labels labels[] = {labelOperand(b, x, left, nextLabel, result),
                     labelOperand(b, y, right, nextLabel, result)};
  if (b.hasFailed())
    return {};
  if (x.getElementType() != y.getElementType()) {
    x = convert(b, x, widenType(type));
    y = convert(b, y, widenType(type));
  }
  return {contract(b, {x, y}, labels, result, type)};
}

static Tensors lowerDotGeneral(Emitter &b, Node &node) {
  // On a CPU, XLA too goes by the types of the operands and the result alone.
  node.ignore("algorithm");
  auto numbers = node.get<DotDimensionNumbersAttr>("dot_dimension_numbers");
  if (!numbers)
    return {};
  return multiply(b, node,
                  {numbers.getLhsBatchingDimensions(),
                   numbers.getLhsContractingDimensions()},
                  {numbers.getRhsBatchingDimensions(),
                   numbers.getRhsContractingDimensions()});
}

static Tensors lowerDot(Emitter &b, Node &node) {
  for (const Tensor &x : node.inputs())
    b.require(x.getRank() == 1 || x.getRank() == 2,
              "expected a vector or a matrix, but got rank {0}", x.getRank());
  int64_t last = node.input(0).getRank() - 1, first = 0;
  return multiply(b, node, {.contracting = last}, {.contracting = first});
}

static Tensors lowerFft(Emitter &b, Node &node) {
  auto attribute = node.get<FftTypeAttr>("fft_type");
  SmallVector<int64_t> lengths = getIntegerList(b, node, "fft_length");
  if (!attribute)
    return {b.placeholder()};
  FftType type = attribute.getValue();
  return {
      fourier(b, node.input(0), Shape(lengths.begin(), lengths.end()),
              {.isInverse = type == FftType::IFFT || type == FftType::IRFFT,
               .isOnesided = type == FftType::RFFT || type == FftType::IRFFT})};
}

void addProductOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.dot", lowerDot},
      {"stablehlo.dot_general", lowerDotGeneral},
      {"stablehlo.fft", lowerFft},
  });
}

} // namespace mlird::stablehlo
