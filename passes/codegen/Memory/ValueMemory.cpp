//===- ValueMemory.cpp - Values that are passed in memory -----------------===//

#include "passes/codegen/Memory/ValueMemory.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace mlird::codegen {

/// The conversion to LLVM removes these casts again.
static Value castTo(ImplicitLocOpBuilder &b, Type type, Value value) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(b, type, value).getResult(0);
}

Value ValueMemory::load(ImplicitLocOpBuilder &b, Type type,
                        Value address) const {
  return castTo(b, type, LLVM::LoadOp::create(b, getStoredType(type), address));
}

void ValueMemory::store(ImplicitLocOpBuilder &b, Value value,
                        Value address) const {
  LLVM::StoreOp::create(b, castTo(b, getStoredType(value.getType()), value),
                        address);
}

} // namespace mlird::codegen
