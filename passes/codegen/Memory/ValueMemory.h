//===- ValueMemory.h - Values that are passed in memory ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_MEMORY_VALUEMEMORY_H
#define MLIRD_PASSES_CODEGEN_MEMORY_VALUEMEMORY_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/IR/Builders.h"

namespace mlird::codegen {

/// Loads and stores values of any type, such as the descriptor of a memref, in
/// the form that they will have in LLVM.
class ValueMemory {
public:
  explicit ValueMemory(mlir::MLIRContext *context) : converter(context) {}

  /// Null if LLVM has no such type.
  mlir::Type getStoredType(mlir::Type type) const {
    return converter.convertType(type);
  }

  mlir::Value load(mlir::ImplicitLocOpBuilder &b, mlir::Type type,
                   mlir::Value address) const;
  void store(mlir::ImplicitLocOpBuilder &b, mlir::Value value,
             mlir::Value address) const;

private:
  mlir::LLVMTypeConverter converter;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_MEMORY_VALUEMEMORY_H
