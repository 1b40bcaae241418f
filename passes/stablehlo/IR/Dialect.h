//===- Dialect.h - The stablehlo dialect and its attributes -----*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_DIALECT_H
#define MLIRD_PASSES_STABLEHLO_IR_DIALECT_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "passes/stablehlo/IR/Dialect.h.inc"
#include "passes/stablehlo/IR/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "passes/stablehlo/IR/Attributes.h.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/stablehlo/IR/Types.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_DIALECT_H
