//===- Chlo.h - The chlo dialect --------------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_CHLO_H
#define MLIRD_PASSES_STABLEHLO_IR_CHLO_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "passes/stablehlo/IR/ChloDialect.h.inc"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/Chlo.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_CHLO_H
