//===- ControlOps.h - Control flow, calls, tuples and tokens ----*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_CONTROLOPS_H
#define MLIRD_PASSES_STABLEHLO_IR_CONTROLOPS_H

#include "passes/stablehlo/IR/Dialect.h"

#include "mlir/IR/SymbolTable.h"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/ControlOps.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_CONTROLOPS_H
