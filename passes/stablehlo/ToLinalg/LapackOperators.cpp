//===- LapackOperators.cpp - What JAX calls on a CPU ----------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/stablehlo/ToLinalg/LapackCall.h"
#include "passes/stablehlo/ToLinalg/Operators.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::stablehlo {

static Triangle getTriangle(LapackCall &call, unsigned position) {
  return call.getLetter("uplo", "UL", position) == 'L' ? Triangle::Lower
                                                       : Triangle::Upper;
}

/// The other triangle stays as it was.
static Tensors lowerPotrf(Emitter &b, LapackCall &call) {
  Tensor x = call.input(0);
  Triangle triangle = getTriangle(call, 0);
  Cholesky cholesky = factorCholesky(b, x, triangle);
  if (b.hasFailed())
    return {};
  LoopNest nest(b);
  SmallVector<AffineExpr> position = nest.parallel(x.getShape());
  nest.read(cholesky.factor, position);
  nest.read(x, position);
  Tensor merged = nest.map([&](const LoopNest::Point &p) {
    Shape at = p.indices(ArrayRef(position).take_back(2));
    return select(triangle == Triangle::Lower ? at[0] >= at[1] : at[0] <= at[1],
                  p.inputs[0], p.inputs[1]);
  });
  return {merged, cholesky.info};
}

/// Earlier versions of JAX also pass a factor for the right-hand side.
static Tensors lowerTrsm(Emitter &b, LapackCall &call) {
  Tensor a = call.input(call.isOld() ? 1 : 0);
  Tensor rhs = call.input(call.isOld() ? 2 : 1);
  if (unsigned index = call.isOld() ? 0 : 2; call.hasScalarInput(index))
    rhs = elementwise(b, {call.input(index), rhs},
                      [](ArrayRef<Scalar> x) { return x[0] * x[1]; });
  char change = call.getLetter("trans_x", "NTC", 2);
  return {solveTriangular(
      b, a, rhs,
      {.triangle = getTriangle(call, 1),
       .hasUnitDiagonal = call.getLetter("diag", "NU", 3) == 'U',
       .isTransposed = change != 'N',
       .isConjugated = change == 'C',
       .isOnRight = call.getLetter("side", "RL", 0) == 'R'})};
}

static Tensors lowerGetrf(Emitter &b, LapackCall &call) {
  Lu lu = factorLu(b, call.input(0));
  Tensor pivots =
      elementwise(b, lu.swaps, [](ArrayRef<Scalar> row) { return row[0] + 1; });
  return {lu.factors, pivots, lu.info};
}

static Tensors lowerGeqrf(Emitter &b, LapackCall &call) {
  Qr qr = factorQr(b, call.input(0));
  return {qr.factors, qr.scales};
}

static Tensors lowerOrgqr(Emitter &b, LapackCall &call) {
  Tensor factors = call.input(0);
  return {formQ(b, {factors, call.input(1)}, factors.dim(-1))};
}

static Tensors lowerOrmqr(Emitter &b, LapackCall &call) {
  return {multiplyByQ(b, {call.input(0), call.input(1)}, call.input(2),
                      !call.getFlag("left"), call.getFlag("transpose"))};
}

static Tensors lowerSyevd(Emitter &b, LapackCall &call) {
  Tensor x = call.input(0);
  bool needsVectors = call.isOld() || call.getLetter("mode", "NV", 0) == 'V';
  Eigensystem system =
      findEigensystem(b, x, getTriangle(call, 0), needsVectors);
  return {needsVectors ? system.vectors : x, system.values, system.info};
}

static SingularVectors getSingularVectors(LapackCall &call) {
  char mode = call.isOld() && !call.getOldOption(1, 2)
                  ? 'N'
                  : call.getLetter("mode", call.isOld() ? "SA" : "SAN", 0);
  if (mode == 'N')
    return SingularVectors::None;
  return mode == 'A' ? SingularVectors::Full : SingularVectors::Thin;
}

/// The first result is what LAPACK leaves of its input, which is undefined.
static Tensors lowerGesdd(Emitter &b, LapackCall &call) {
  Tensor x = call.input(0);
  SingularVectors vectors = getSingularVectors(call);
  Svd svd = factorSvd(b, x, vectors);
  if (vectors == SingularVectors::None)
    return {x, svd.values, call.getBlankResult(2), call.getBlankResult(3),
            svd.info};
  return {x, svd.values, svd.left, svd.rightAdjoint, svd.info};
}

namespace {

struct LapackRoutine {
  /// Its names after the letter of the type.
  StringLiteral realName, complexName;
  Tensors (*lower)(Emitter &, LapackCall &);
  /// The library in the name of the older form, if there was one, and how many
  /// of its operands are options and sizes.
  StringLiteral oldLibrary = "";
  unsigned oldScalars = 0;
};

} // namespace

static constexpr LapackRoutine routines[] = {
    {"geqrf", "geqrf", lowerGeqrf, "lapack", 4},
    {"gesdd", "gesdd", lowerGesdd, "lapack", 6},
    {"gesvd", "gesvd", lowerGesdd},
    {"getrf", "getrf", lowerGetrf, "lapack", 3},
    {"orgqr", "ungqr", lowerOrgqr, "lapack", 5},
    {"ormqr", "unmqr", lowerOrmqr},
    {"potrf", "potrf", lowerPotrf, "lapack", 3},
    {"syevd", "heevd", lowerSyevd, "lapack", 3},
    {"trsm", "trsm", lowerTrsm, "blas", 7},
};

void addLapackOperators(FrontEnd &frontEnd) {
  for (const LapackRoutine &routine : routines) {
    for (char letter : StringRef("sdcz")) {
      StringRef name = letter == 's' || letter == 'd' ? routine.realName
                                                      : routine.complexName;
      auto add = [&](StringRef library, StringRef suffix, unsigned firstInput) {
        std::string row = llvm::formatv("stablehlo.custom_call({0}_{1}{2}{3})",
                                        library, letter, name, suffix);
        auto lower = [&routine, letter, firstInput](Emitter &b, Node &node) {
          LapackCall call(b, node, letter, firstInput);
          return call.finish(routine.lower(b, call));
        };
        frontEnd.addOperators({{row, lower}});
      };
      add("lapack", "_ffi", 0);
      if (!routine.oldLibrary.empty())
        add(routine.oldLibrary, "", routine.oldScalars);
    }
  }
}

} // namespace mlird::stablehlo
