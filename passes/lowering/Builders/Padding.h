//===- Padding.h - Growing and cropping at the edges ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_PADDING_H
#define MLIRD_PASSES_LOWERING_BUILDERS_PADDING_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// How many elements to add at the ends of one dimension, and between each two
/// of its elements. A negative number at an end removes elements.
struct Margin {
  Dim low = 0, high = 0, interior = 0;
};

/// Takes one margin for each dimension.
Tensor pad(Emitter &b, const Tensor &x, llvm::ArrayRef<Margin> margins,
           Scalar value);

/// How a tensor goes on past its ends, shown for "abc".
enum class Border {
  Edge,      ///< aa abc cc
  Reflect,   ///< cb abc ba
  Symmetric, ///< ba abc cb
  Wrap       ///< bc abc ab
};

/// The position in [0, size) that stands for `index`. The size is positive.
Dim foldIndex(Border border, Dim index, Dim size);

/// Removes elements first, and continues what remains. There is no interior.
Tensor pad(Emitter &b, const Tensor &x, llvm::ArrayRef<Margin> margins,
           Border border);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_PADDING_H
