//===- Catalogue.h - The passes that this worker has ------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_CATALOGUE_H
#define MLIRD_WORKER_COMPILE_CATALOGUE_H

#include "mlird/v1/status.pb.h"
#include "support/Status.h"

namespace mlird {

/// Lists what MLIR's pass registry holds. It borrows standard output for a
/// moment, so no other thread may be running.
absl::StatusOr<v1::ListPassesResponse> listPasses();

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_CATALOGUE_H
