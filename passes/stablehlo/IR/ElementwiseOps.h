//===- ElementwiseOps.h - Constants and elementwise ops ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_ELEMENTWISEOPS_H
#define MLIRD_PASSES_STABLEHLO_IR_ELEMENTWISEOPS_H

#include "passes/stablehlo/IR/Dialect.h"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/ElementwiseOps.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_ELEMENTWISEOPS_H
