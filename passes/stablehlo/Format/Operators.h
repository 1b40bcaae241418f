//===- Operators.h - The ops that an artifact may hold ----------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_OPERATORS_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_OPERATORS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace mlird::stablehlo::bytecode {

/// The release of StableHLO whose ops and encodings the tables hold.
inline constexpr llvm::StringLiteral newestRelease = "1.20.0";

struct Operator {
  /// The op that it becomes.
  std::string name;
  /// In the order in which they are stored, which is alphabetical.
  llvm::SmallVector<llvm::StringRef> properties;
  /// Whether each property says if it is present.
  bool hasOptionalProperties = false;
  /// Whether the properties are VHLO's, and differ from the op's attributes.
  bool isVersioned = false;
};

std::optional<Operator> findOperator(llvm::StringRef dialect,
                                     llvm::StringRef name);

} // namespace mlird::stablehlo::bytecode

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_OPERATORS_H
