//===- NodeName.h - The model's name for an op's origin ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_NODES_NODENAME_H
#define MLIRD_PASSES_CODEGEN_NODES_NODENAME_H

#include "mlir/IR/Location.h"

namespace mlird::codegen {

/// The name of the node that `location` stands for, or else its "file:line",
/// or else nothing. A node in a function is "call/node", and nodes that were
/// fused are "a+b". The result is printable, and a very long name is cut.
std::string getNodeName(mlir::Location location);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_NODES_NODENAME_H
