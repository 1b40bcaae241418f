//===- Optional.h - Values that may be absent -------------------*- C++ -*-===//
//
// An optional that is known to hold a value is that value. Any other is a
// bundle: of nothing if it is known to be absent, and otherwise of a flag and a
// value, which is undefined unless the flag is set.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_OPTIONAL_H
#define MLIRD_PASSES_LOWERING_BUILDERS_OPTIONAL_H

#include "passes/lowering/Builders/Bundle.h"

namespace mlird::lowering {

struct Optional {
  static Optional open(Emitter &b, const Tensor &x);
  static Tensor makeAbsent(Emitter &b);
  Tensor close(Emitter &b) const;

  /// A bool of rank 0.
  Tensor isPresent;
  /// A tensor or a sequence. Omitted if there is known to be none.
  Tensor value;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_OPTIONAL_H
