//===- Descriptors.h - Checks the memrefs that C passes ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_TOLLVM_DESCRIPTORS_H
#define MLIRD_PASSES_CODEGEN_TOLLVM_DESCRIPTORS_H

#include "passes/codegen/Memory/ValueMemory.h"

namespace mlird::codegen {

/// Reads the memref that a caller has put at `address`, after asserting that it
/// is a `type`. `subject` starts the message of a failed assertion.
mlir::Value loadCheckedDescriptor(mlir::ImplicitLocOpBuilder &b,
                                  const ValueMemory &memory,
                                  mlir::Value address,
                                  mlir::BaseMemRefType type,
                                  const llvm::Twine &subject);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_TOLLVM_DESCRIPTORS_H
