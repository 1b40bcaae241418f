//===- Heap.h - The first few elements of an order --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_HEAP_H
#define MLIRD_PASSES_LOWERING_BUILDERS_HEAP_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The number of doublings that take 1 to at least `size`.
Dim countDoublings(Emitter &b, Dim size);

/// The i64 positions along `axis` of the `k` elements that a stable sort would
/// put first, in no particular order. `k` is at most the size of the axis. It
/// takes O(n log k), and one comparison for most elements.
Tensor findFirst(Emitter &b, const Tensor &x, Dim k, int64_t axis,
                 llvm::function_ref<Scalar(Scalar, Scalar)> precedes);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_HEAP_H
