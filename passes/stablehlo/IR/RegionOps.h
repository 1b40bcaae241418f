//===- RegionOps.h - Ops that apply a scalar function -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_REGIONOPS_H
#define MLIRD_PASSES_STABLEHLO_IR_REGIONOPS_H

#include "passes/stablehlo/IR/Dialect.h"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/RegionOps.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_REGIONOPS_H
