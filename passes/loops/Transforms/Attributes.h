//===- Attributes.h - What a new loop keeps of the old one ------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOOPS_TRANSFORMS_ATTRIBUTES_H
#define MLIRD_PASSES_LOOPS_TRANSFORMS_ATTRIBUTES_H

#include "passes/loops/Analysis/Semantics.h"

namespace mlird::loops {

/// False if `attribute` of `loop` seems to describe its trips or the values of
/// its state, which are not those of the loop that holds its copies.
bool survivesUnrolling(mlir::NamedAttribute attribute, const Loop &loop);

/// Copies the discardable attributes, but for mlird's own.
void carryAttributes(mlir::Operation *from, mlir::Operation *to);

} // namespace mlird::loops

#endif // MLIRD_PASSES_LOOPS_TRANSFORMS_ATTRIBUTES_H
