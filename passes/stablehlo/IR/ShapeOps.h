//===- ShapeOps.h - Ops that move elements ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_SHAPEOPS_H
#define MLIRD_PASSES_STABLEHLO_IR_SHAPEOPS_H

#include "passes/stablehlo/IR/Dialect.h"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/ShapeOps.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_SHAPEOPS_H
