//===- NumericOps.h - Products, transforms and random bits ------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_NUMERICOPS_H
#define MLIRD_PASSES_STABLEHLO_IR_NUMERICOPS_H

#include "passes/stablehlo/IR/Dialect.h"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/NumericOps.h.inc"

#endif // MLIRD_PASSES_STABLEHLO_IR_NUMERICOPS_H
