//===- ProductOperators.cpp - Matrix products -----------------------------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/TFCommon/Operands.h"
#include "passes/tflite/ToLinalg/Activation.h"
#include "passes/tflite/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;
using namespace mlird::lowering::tfcommon;

namespace mlird::tflite {

/// The weights are [units, depth]. Unless `keep_num_dims` is set, the input is
/// read as rows of `depth` elements, whatever its shape.
static Tensors lowerFullyConnected(Emitter &b, Node &node) {
  node.ignore("asymmetric_quantize_inputs");
  node.ignore("quantized_bias_type");
  StringRef format = node.getString("weights_format", "DEFAULT");
  b.require(format == "DEFAULT", "the weights format '{0}' is not supported",
            format);
  Tensor x = node.input(0), weights = node.input(1);
  b.require(weights.getRank() == 2, "the weights must be a matrix");
  Dim depth = weights.dim(1);
  if (!node.getBool("keep_num_dims", false) &&
      !(x.getRank() == 2 && x.dim(1).isSameAs(depth)))
    x = reshape(b, x, resolveWildcard(b, x, {-1, depth}));
  Tensor sums = matmul(b, x, weights, x.getElementType(), /*transposeX=*/false,
                       /*transposeY=*/true);
  return {addBiasAndActivate(b, node, sums, 2)};
}

static Tensors lowerBatchMatMul(Emitter &b, Node &node) {
  node.ignore("asymmetric_quantize_inputs");
  Tensor x = node.input(0), y = node.input(1);
  b.require(x.getRank() >= 2 && y.getRank() >= 2,
            "expected operands of rank 2 or more");
  Type type = x.getElementType();
  b.require(kindOf(type) != NumberKind::Complex,
            "complex matrices are not supported");
  // Products of i8 may be summed in i32.
  if (type.isInteger(8))
    type = getResultElementType(b, node);
  return {matmul(b, x, y, type, node.getBool("adj_x", false),
                 node.getBool("adj_y", false))};
}

void addProductOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.batch_matmul", lowerBatchMatMul},
      {"tfl.fully_connected", lowerFullyConnected},
  });
}

} // namespace mlird::tflite
