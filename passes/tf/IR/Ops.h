//===- Ops.h - The tf dialect -----------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_IR_OPS_H
#define MLIRD_PASSES_TF_IR_OPS_H

#include "passes/tf/IR/Types.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringSet.h"

#include "passes/tf/IR/Dialect.h.inc"

#define GET_OP_CLASSES
#include "passes/tf/IR/Ops.h.inc"

namespace mlird::tf {

/// Whether `op` has the given name. Most tf ops have no class to test for.
inline bool isNamed(mlir::Operation *op, llvm::StringRef name) {
  return op && op->getName().getStringRef() == name;
}

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_IR_OPS_H
