//===- CustomCalls.h - Custom calls as rows of the table --------*- C++ -*-===//
//
// Each target has a row of its own, such as "stablehlo.custom_call(Sharding)".
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_STABLEHLO_TOLINALG_CUSTOMCALLS_H
#define MLIRD_PASSES_STABLEHLO_TOLINALG_CUSTOMCALLS_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::stablehlo {

/// The name of the row that would lower `op`.
std::string getRowName(mlir::Operation *op);

/// Spares the rows of custom calls the attributes that only say how XLA would
/// make the call, and the last inputs, which repeat dynamic shapes of results.
/// Run it when all rows have been added.
void ignoreCallingConventions(lowering::FrontEnd &frontEnd);

/// The names of the functions that the custom calls of `module` apply.
llvm::DenseSet<mlir::StringAttr>
findCalledComputations(mlir::Operation *module);

/// The options of a custom call, from `backend_config` or from
/// `mhlo.backend_config`. Empty if neither is a dictionary.
mlir::DictionaryAttr getBackendConfig(lowering::Node &node);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TOLINALG_CUSTOMCALLS_H
