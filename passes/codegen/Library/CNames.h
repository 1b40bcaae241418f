//===- CNames.h - A model's names in C --------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_LIBRARY_CNAMES_H
#define MLIRD_PASSES_CODEGEN_LIBRARY_CNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlird::codegen {

/// Gives each of `names` a different field name that is safe in C and C++. A
/// name that is safe already stays as it is.
llvm::SmallVector<std::string>
makeFieldNames(llvm::ArrayRef<llvm::StringRef> names);

/// Puts `text` in quotes, as printable ASCII that cannot end a // comment or
/// continue it on the next line.
std::string quoteForComment(llvm::StringRef text);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_LIBRARY_CNAMES_H
