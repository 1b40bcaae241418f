//===- Diagonals.h - The diagonals of matrices ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_DIAGONALS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_DIAGONALS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The diagonals with low <= column - row <= high. One diagonal is stored as a
/// vector. Several are the rows of a matrix, the highest first, in which the
/// shorter ones are padded.
struct Band {
  int64_t low = 0, high = 0;
  /// Whether the padding comes first, above the main diagonal and below it.
  bool padsUpperFirst = false, padsLowerFirst = false;
};

Tensor getDiagonals(Emitter &b, const Tensor &matrices, Band band,
                    Scalar padding);

/// `matrices` with the diagonals of `band` replaced by those in `given`.
Tensor setDiagonals(Emitter &b, const Tensor &matrices, const Tensor &given,
                    Band band = {});

/// A square matrix for each vector in `diagonals`, with zeros elsewhere.
Tensor makeDiagonals(Emitter &b, const Tensor &diagonals);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_DIAGONALS_H
