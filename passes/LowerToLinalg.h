//===- LowerToLinalg.h - Lowers any front end -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERTOLINALG_H
#define MLIRD_PASSES_LOWERTOLINALG_H

namespace mlird {

/// Adds `lower-to-linalg` to MLIR's pass registry.
void registerLowerToLinalgPass();

} // namespace mlird

#endif // MLIRD_PASSES_LOWERTOLINALG_H
