//===- NeedsExport.h - Other frameworks' own files --------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_NEEDSEXPORT_H
#define MLIRD_WORKER_COMPILE_NEEDSEXPORT_H

#include "llvm/Support/MemoryBufferRef.h"

#include <optional>
#include <string>

namespace mlird {

/// For a model that only its framework runs, says what it is and gives the
/// command that exports it to a format which mlird reads.
std::optional<std::string> explainExport(llvm::MemoryBufferRef file);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_NEEDSEXPORT_H
