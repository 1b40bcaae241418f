//===- Regions.h - A file's ops, blocks and regions -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_REGIONS_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_REGIONS_H

#include "passes/stablehlo/Format/Entries.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlird::stablehlo::bytecode {

/// Gives the module unverified, or null if `entries.progress` has a problem.
/// Ops without a location get `file`.
mlir::OwningOpRef<mlir::ModuleOp> readModule(Entries &entries,
                                             mlir::Location file);

} // namespace mlird::stablehlo::bytecode

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_REGIONS_H
