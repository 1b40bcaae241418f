//===- AlgebraOperators.cpp - Factorizations and linear systems -----------===//
//
// The ops of StableHLO, and the custom calls that XLA expands on any platform.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Triangle getTriangle(bool isLower) {
  return isLower ? Triangle::Lower : Triangle::Upper;
}

static Tensors lowerCholesky(Emitter &b, Node &node) {
  Triangle triangle = getTriangle(node.getBool("lower", false));
  return {factorCholesky(b, node.input(0), triangle).factor};
}

static Tensors lowerTriangularSolve(Emitter &b, Node &node) {
  // The dialect keeps this attribute as text.
  auto attribute = node.get<OpaqueAttr>("transpose_a");
  StringRef text = attribute ? attribute.getAttrData().trim() : "";
  StringRef change = text.consume_front("transpose") ? text.trim() : "";
  b.require(
      llvm::is_contained({"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"}, change),
      "'transpose_a' must be NO_TRANSPOSE, TRANSPOSE or ADJOINT");
  return {solveTriangular(b, node.input(0), node.input(1),
                          {.triangle = getTriangle(node.getBool("lower")),
                           .hasUnitDiagonal = node.getBool("unit_diagonal"),
                           .isTransposed = change != "NO_TRANSPOSE",
                           .isConjugated = change == "ADJOINT",
                           .isOnRight = !node.getBool("left_side")})};
}

static Tensors lowerLuDecomposition(Emitter &b, Node &node) {
  Lu lu = factorLu(b, node.input(0));
  return {lu.factors, lu.swaps, lu.order};
}

static Tensors lowerQr(Emitter &b, Node &node) {
  Qr qr = factorQr(b, node.input(0));
  return {qr.factors, qr.scales};
}

static Tensors lowerProductOfReflectors(Emitter &b, Node &node) {
  Tensor factors = node.input(0);
  return {formQ(b, {factors, node.input(1)}, factors.dim(-1))};
}

/// The options are "lower,sort,iterations,tolerance". The values are always
/// sorted, and as accurate as their type allows.
static Tensors lowerEigh(Emitter &b, Node &node) {
  StringRef options = node.getString("backend_config");
  b.require(options.starts_with("0,") || options.starts_with("1,"),
            "cannot read the options '{0}'", options);
  Eigensystem system =
      findEigensystem(b, node.input(0), getTriangle(options.starts_with("1")),
                      /*needsVectors=*/true);
  return {system.vectors, system.values};
}

/// Old versions of JAX repeat the types of the results in an attribute.
static Lowering ignoringXlaShape(Tensors (*lower)(Emitter &, Node &)) {
  return [=](Emitter &b, Node &node) {
    node.ignore("xla_shape");
    return lower(b, node);
  };
}

void addAlgebraOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"stablehlo.cholesky", lowerCholesky},
      {"stablehlo.custom_call(Eigh)", ignoringXlaShape(lowerEigh)},
      {"stablehlo.custom_call(LuDecomposition)",
       ignoringXlaShape(lowerLuDecomposition)},
      {"stablehlo.custom_call(ProductOfElementaryHouseholderReflectors)",
       lowerProductOfReflectors},
      {"stablehlo.custom_call(Qr)", ignoringXlaShape(lowerQr)},
      {"stablehlo.triangular_solve", lowerTriangularSolve},
  });
}

} // namespace mlird::stablehlo
