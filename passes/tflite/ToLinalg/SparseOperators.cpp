//===- SparseOperators.cpp - Sparse constants -----------------------------===//

#include "passes/tflite/IR/Sparsity.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/QuantizedArithmetic.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

/// A few stored elements can stand for any number of zeros.
static constexpr int64_t maxElements = int64_t(1) << 29;

/// Gives a dense constant, so whatever reads it is lowered as usual.
static Tensors lowerSparseConstant(Emitter &b, Node &node) {
  for (StringRef name : {"compressed_data", "qtype", "s_param", "value"})
    node.ignore(name);
  std::optional<SparseConstant> sparse = SparseConstant::match(node.getOp());
  if (!sparse)
    return {b.fail("'compressed_data' and 's_param' must fit the type")};
  if (sparse->type.getNumElements() > maxElements)
    return {
        b.fail("a sparse constant may have at most {0} elements", maxElements)};
  Tensor dense = constant(b, sparse->densify());
  Type element = sparse->type.getElementType();
  return {isQuantized(element)
              ? dense.reinterpret(Quantization::of(b, element).type)
              : dense};
}

static Tensors lowerDensify(Emitter &, Node &node) { return {node.input(0)}; }

void addSparseOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.densify", lowerDensify},
      {"tfl.pseudo_sparse_const", lowerSparseConstant},
      {"tfl.pseudo_sparse_qconst", lowerSparseConstant},
  });
}

} // namespace mlird::tflite
