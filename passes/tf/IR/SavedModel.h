//===- SavedModel.h - The tf_saved_model dialect ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_IR_SAVEDMODEL_H
#define MLIRD_PASSES_TF_IR_SAVEDMODEL_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"

#include "passes/tf/IR/SavedModelDialect.h.inc"

#define GET_OP_CLASSES
#include "passes/tf/IR/SavedModel.h.inc"

namespace mlird::tf {

inline constexpr llvm::StringLiteral boundInputAttrName =
    "tf_saved_model.bound_input";
inline constexpr llvm::StringLiteral exportedNamesAttrName =
    "tf_saved_model.exported_names";

/// The names by which the model's users know a function or a global tensor.
llvm::SmallVector<mlir::StringAttr> getExportedNames(mlir::Operation *op);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_IR_SAVEDMODEL_H
