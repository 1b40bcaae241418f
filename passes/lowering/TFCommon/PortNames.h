//===- PortNames.h - TensorFlow's names for inputs and outputs --*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_TFCOMMON_PORTNAMES_H
#define MLIRD_PASSES_LOWERING_TFCOMMON_PORTNAMES_H

#include "passes/lowering/Driver/Signature.h"

namespace mlird::lowering::tfcommon {

/// A port has the first of these: its key in a signature, the name of its
/// Python parameter, and the name of its tensor.
void namePorts(mlir::FunctionOpInterface function, Signature &signature);

/// Takes an argument that is about to be erased out of the lists that the
/// function has of them.
void unlistArgument(mlir::FunctionOpInterface function, unsigned index);

} // namespace mlird::lowering::tfcommon

#endif // MLIRD_PASSES_LOWERING_TFCOMMON_PORTNAMES_H
