//===- Diagonals.h - The main diagonals of matrices -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_DIAGONALS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_DIAGONALS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// `matrices` with their main diagonals replaced by the vectors in `given`.
Tensor setDiagonals(Emitter &b, const Tensor &matrices, const Tensor &given);

/// A square matrix for each vector in `diagonals`, with zeros elsewhere.
Tensor makeDiagonals(Emitter &b, const Tensor &diagonals);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_DIAGONALS_H
