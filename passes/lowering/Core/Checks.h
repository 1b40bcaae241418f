//===- Checks.h - Checks that show sizes and indices ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_CORE_CHECKS_H
#define MLIRD_PASSES_LOWERING_CORE_CHECKS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// An integer in a message, or a list of them such as a shape.
struct Shown {
  Shown(Scalar number) : numbers({number}), isList(false) {}
  template <std::integral T>
  Shown(T number) : Shown(Scalar(number)) {}
  Shown(llvm::ArrayRef<Dim> list) : numbers(list) {}
  Shown(const Shape &list) : numbers(list) {}

  Scalars numbers;
  bool isList = true;
};

/// Like `Emitter::require`, for a message whose {0}, {1} and so on are
/// integers. One that is not known now reads "?", and native code puts in its
/// value. If there are too many of those, it gets the ones that are nearest to
/// `condition`.
bool requireShowing(Emitter &b, Scalar condition, llvm::StringRef format,
                    llvm::ArrayRef<Shown> arguments);

/// Checks that sizes which arrive as data can be multiplied in any order
/// without overflow. None may be negative.
void requireCountable(Emitter &b, llvm::ArrayRef<Dim> sizes);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_CORE_CHECKS_H
