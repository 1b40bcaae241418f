//===- SpecialOperators.cpp - Gamma, Bessel and their relatives -----------===//

#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Core/BitFunctions.h"
#include "passes/lowering/Core/IncompleteFunctions.h"
#include "passes/lowering/Core/SpecialFunctions.h"
#include "passes/tf/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tf {

/// A row that broadcasts as many inputs as `function` takes, which must be
/// floats of one type.
template <typename... Operands>
static Lowering onFloats(Scalar (*function)(Operands...)) {
  return [=](Emitter &b, Node &node) -> Tensors {
    Type type = node.input(0).getElementType();
    b.require(type.isF16() || type.isBF16() || type.isF32() || type.isF64(),
              "elements of {0} are not supported", type);
    Tensors inputs;
    for (unsigned index = 0; index < sizeof...(Operands); ++index) {
      inputs.push_back(node.input(index));
      b.require(inputs.back().getElementType() == type,
                "expected {0}, but got {1}", type,
                inputs.back().getElementType());
    }
    return {elementwise(b, inputs, [&](ArrayRef<Scalar> elements) {
      std::array<Scalar, sizeof...(Operands)> operands;
      llvm::copy(elements, operands.begin());
      return std::apply(function, operands);
    })};
  };
}

void addSpecialOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tf.BesselI0", onFloats(besselI0)},
      {"tf.BesselI0e", onFloats(scaledBesselI0)},
      {"tf.BesselI1", onFloats(besselI1)},
      {"tf.BesselI1e", onFloats(scaledBesselI1)},
      {"tf.Betainc", onFloats(incompleteBeta)},
      {"tf.Digamma", onFloats(digamma)},
      {"tf.Erfinv", onFloats(inverseErf)},
      {"tf.Igamma", onFloats(lowerGamma)},
      {"tf.Igammac", onFloats(upperGamma)},
      {"tf.Lgamma", onFloats(logGamma)},
      {"tf.Ndtri", onFloats(inverseNormal)},
      {"tf.NextAfter", onFloats(nextAfter)},
      {"tf.Polygamma", onFloats(polygamma)},
      {"tf.Zeta", onFloats(zeta)},
  });
}

} // namespace mlird::tf
