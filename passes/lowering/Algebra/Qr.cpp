//===- Qr.cpp - QR by reflectors, and products with Q ---------------------===//

#include "passes/lowering/Algebra/Algebra.h"
#include "passes/lowering/Algebra/Reflectors.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"

using namespace mlir;

namespace mlird::lowering {

Qr factorQr(Emitter &b, const Tensor &x) {
  requireMatrices(b, x);
  auto body = [](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    Array sums = r.array(in[0].dim(2), in[0].getElementType());
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      copyMatrix(r, out[0][entry], in[0][entry]);
      r.loop(0, out[1].dim(1), [&](Dim k) {
        out[1](entry, k) = clearColumn(r, out[0][entry], k, sums);
      });
    });
  };
  Dim m = x.dim(-2), n = x.dim(-1);
  Type type = x.getElementType();
  Tensors results =
      callRoutine(b, "qr", x, {{{m, n}, type}, {{min(m, n)}, type}}, body);
  return {results[0], results[1]};
}

/// The scales of `qr`, once it is checked that they fit its factors.
static Tensor getCheckedScales(Emitter &b, const Qr &qr) {
  if (!requireMatrices(b, qr.factors) ||
      !b.require(qr.scales.getElementType() == qr.factors.getElementType(),
                 "expected {0}, but got {1}", qr.factors.getElementType(),
                 qr.scales.getElementType()))
    return b.placeholder();
  Dim count = qr.scales.dim(-1);
  requireShowing(b, count <= min(qr.factors.dim(-2), qr.factors.dim(-1)),
                 "the matrices {0} cannot hold {1} reflectors",
                 {qr.factors.getShape(), count});
  return requireShape(b, qr.scales, getBatchShape(qr.factors, count));
}

Tensor formQ(Emitter &b, const Qr &qr, Dim columns) {
  Tensor scales = getCheckedScales(b, qr);
  Dim m = qr.factors.dim(-2);
  requireShowing(b, columns <= m, "Q has {0} columns, but {1} are asked for",
                 {m, columns});
  auto body = [](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    Dim width = out[0].dim(2);
    Array sums = r.array(width, in[0].getElementType());
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      setIdentity(r, out[0][entry]);
      // The columns before k are still zero where reflector k works.
      r.loopDown(0, in[1].dim(1), [&](Dim k) {
        reflectColumns(r, out[0][entry], {k, width}, in[0][entry].column(k), k,
                       in[1](entry, k), sums);
      });
    });
  };
  return callRoutine(b, "form_q", {qr.factors, scales},
                     RoutineResult{{m, columns}, qr.factors.getElementType()},
                     body)
      .front();
}

Tensor multiplyByQ(Emitter &b, const Qr &qr, const Tensor &c, bool isOnRight,
                   bool isAdjoint) {
  if (isOnRight)
    return adjoint(
        b, multiplyByQ(b, qr, adjoint(b, c), /*isOnRight=*/false, !isAdjoint));
  Tensor scales = getCheckedScales(b, qr);
  Type type = qr.factors.getElementType();
  if (!requireMatrices(b, c) ||
      !b.require(c.getElementType() == type, "expected {0}, but got {1}", type,
                 c.getElementType()))
    return b.placeholder();
  auto body = [&](Routine &r, ArrayRef<Array> in, ArrayRef<Array> out) {
    Dim width = out[0].dim(2), count = in[1].dim(1);
    Array sums = r.array(width, in[0].getElementType());
    r.loop(0, in[0].dim(0), [&](Dim entry) {
      copyMatrix(r, out[0][entry], in[2][entry]);
      r.loop(0, count, [&](Dim step) {
        Dim k = isAdjoint ? step : count - 1 - step;
        Scalar scale = in[1](entry, k);
        reflectColumns(r, out[0][entry], {0, width}, in[0][entry].column(k), k,
                       isAdjoint ? conjugate(scale) : scale, sums);
      });
    });
  };
  Shape shape = {qr.factors.dim(-2), c.dim(-1)};
  Tensor checked = requireShape(b, c, getBatchShape(qr.factors, shape));
  return callRoutine(b, isAdjoint ? "apply_q_adjoint" : "apply_q",
                     {qr.factors, scales, checked}, RoutineResult{shape, type},
                     body)
      .front();
}

} // namespace mlird::lowering
