//===- Heads.cpp - What the attention operators share ---------------------===//

#include "passes/onnx/ToLinalg/Heads.h"

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/Checks.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

Tensor splitHeads(Emitter &b, const Tensor &x, Dim heads) {
  if (!b.require(x.getRank() == 3, "expected rank 3, but got rank {0}",
                 x.getRank()))
    return b.placeholder();
  return transpose(b,
                   reshape(b, x, {x.dim(0), x.dim(1), heads, x.dim(2) / heads}),
                   {0, 2, 1, 3});
}

Tensor joinHeads(Emitter &b, const Tensor &x, int64_t rank) {
  if (rank == 4)
    return x;
  return reshape(b, transpose(b, x, {0, 2, 1, 3}),
                 {x.dim(0), x.dim(2), x.dim(1) * x.dim(3)});
}

Tensor multiplyByHead(Emitter &b, const Tensor &x, const Tensor &y,
                      bool transposeY) {
  enum : int64_t { Batch, Group, Member, Row, Inner, Column };
  Dim heads = x.dim(1), groups = y.dim(1);
  Dim members = heads.isSameAs(groups) ? 1 : heads / max(groups, 1);
  requireShowing(b, groups * members == heads,
                 "{0} query heads do not divide into {1} groups",
                 {heads, groups});
  Tensor grouped =
      reshape(b, x, {x.dim(0), groups, members, x.dim(2), x.dim(3)});
  Labels ofY = transposeY ? Labels{Batch, Group, Column, Inner}
                          : Labels{Batch, Group, Inner, Column};
  Tensor result =
      contract(b, {grouped, convert(b, y, x.getElementType())},
               {{Batch, Group, Member, Row, Inner}, ofY},
               {Batch, Group, Member, Row, Column}, x.getElementType());
  return reshape(b, result,
                 {x.dim(0), heads, x.dim(2), y.dim(transposeY ? 2 : 3)});
}

Tensor rotate(Emitter &b, const Tensor &x, Tensor cosines, Tensor sines,
              Dim width, bool isInterleaved) {
  requireShowing(b, (width >= 0) & (width <= x.dim(3)) & (width % 2 == 0),
                 "the rotated features must be an even number, up to the "
                 "head's size (got {0} and {1})",
                 {width, x.dim(3)});
  Dim pairs = width / 2;
  for (Tensor *table : {&cosines, &sines})
    *table = broadcastTo(
        b, requireShape(b, *table, {table->dim(0), x.dim(2), pairs}),
        {x.dim(0), x.dim(2), pairs});
  return generate(
      b, x.getShape(), {x, cosines, sines}, [&](ArrayRef<Dim> position) {
        Dim feature = min(position[3], width - 1),
            distance = isInterleaved ? 1 : pairs;
        Scalar isFirst = isInterleaved ? feature % 2 == 0 : feature < pairs;
        Dim first = select(isFirst, feature, feature - distance);
        Shape angle = {position[0], position[2],
                       isInterleaved ? feature / 2 : first};
        Shape partner(position);
        partner[3] = select(isFirst, first + distance, first);
        Scalar own = extract(b, x, position);
        Scalar along = widen(own) * widen(extract(b, cosines, angle));
        Scalar across =
            widen(extract(b, x, partner)) * widen(extract(b, sines, angle));
        Scalar turned = along + select(isFirst, -across, across);
        return select(position[3] < width,
                      convert(b, turned, x.getElementType()), own);
      });
}

} // namespace mlird::onnx
