//===- Bundle.h - Several tensors that travel as one value ------*- C++ -*-===//
//
// The driver keeps one Tensor for each source value. A sequence or an optional
// is a bundle: a Tensor with no elements, whose op only names the real ones.
//
//   %handle = builtin.unrealized_conversion_cast %x, %size_of_x, %y {...}
//
// Whatever uses a bundle takes it apart at compile time, so that op is dead,
// and the driver erases it.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_BUNDLE_H
#define MLIRD_PASSES_LOWERING_BUILDERS_BUNDLE_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

struct Bundle {
  /// Optional.h and Record.h describe their own, and Sequence.h the others.
  enum class Kind { Optional, Record, Listed, Cut, Packed };

  /// `handle` must be a bundle.
  static Bundle open(Emitter &b, const Tensor &handle);
  Tensor close(Emitter &b) const;

  Kind kind;
  Tensors parts;
  llvm::SmallVector<int64_t> numbers = {};
};

/// Nothing for a plain tensor.
std::optional<Bundle::Kind> getBundleKind(const Tensor &x);

inline bool isBundle(const Tensor &x) { return getBundleKind(x).has_value(); }

/// A size as a tensor of rank 0, which a bundle or a loop can hold, and back.
Tensor wrapDim(Emitter &b, Dim size);
Dim unwrapDim(Emitter &b, const Tensor &x);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_BUNDLE_H
