//===- Landlock.h - Keeping a process to one folder -------------*- C++ -*-===//

#ifndef MLIRD_SANDBOX_LANDLOCK_H
#define MLIRD_SANDBOX_LANDLOCK_H

#include "support/FileDescriptor.h"

#include <optional>

namespace mlird {

/// The kernel's Landlock version, or 0 if it has none.
int findLandlockAbi();

/// Rules that allow no file, for `landlock_restrict_self`. Gives none on
/// failure.
FileDescriptor createRuleset();

/// From now on, this process and its children can use only the files below the
/// open `folder`, which becomes the working folder. They can also read and run
/// the open file `program`.
absl::Status restrictFilesTo(int folder,
                             std::optional<int> program = std::nullopt);

} // namespace mlird

#endif // MLIRD_SANDBOX_LANDLOCK_H
