//===- Segments.h - Totals of rows with the same id -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_SEGMENTS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_SEGMENTS_H

#include "passes/lowering/Builders/Reduction.h"

namespace mlird::lowering {

/// The sum of the rows of `data` for each id up to the greatest. `ids` has an
/// id for each row.
Tensor sumSortedSegments(Emitter &b, const Tensor &data, const Tensor &ids);

/// The total of each of `count` segments, for ids in any order. The shape of
/// `data` starts with that of `ids`. `kind` gives what an empty segment holds,
/// and `combine` is its operation.
Tensor reduceSegments(Emitter &b, Reduction kind, const Tensor &data,
                      const Tensor &ids, Dim count,
                      Scalar (*combine)(Scalar, Scalar));

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_SEGMENTS_H
