//===- Determinant.h - Determinants by elimination --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_DETERMINANT_H
#define MLIRD_PASSES_LOWERING_BUILDERS_DETERMINANT_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The determinant of each square matrix of floats in `x`, computed in f64.
Tensor determinant(Emitter &b, const Tensor &x);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_DETERMINANT_H
