//===- Ops.h - Every op of the stablehlo dialect ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_OPS_H
#define MLIRD_PASSES_STABLEHLO_IR_OPS_H

#include "passes/stablehlo/IR/ControlOps.h"
#include "passes/stablehlo/IR/ElementwiseOps.h"
#include "passes/stablehlo/IR/NumericOps.h"
#include "passes/stablehlo/IR/RegionOps.h"
#include "passes/stablehlo/IR/ShapeOps.h"

#endif // MLIRD_PASSES_STABLEHLO_IR_OPS_H
