//===- Sdy.h - The sdy dialect ----------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_SDY_H
#define MLIRD_PASSES_STABLEHLO_IR_SDY_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "passes/stablehlo/IR/SdyDialect.h.inc"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/Sdy.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_SDY_H
