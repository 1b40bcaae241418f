//===- DequantizedOperators.h - Operators on QDQ's integers -----*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_DEQUANTIZEDOPERATORS_H
#define MLIRD_PASSES_ONNX_TOLINALG_DEQUANTIZEDOPERATORS_H

#include "passes/lowering/Driver/FrontEnd.h"

namespace mlird::onnx {

/// Wraps rows that `frontEnd` has, so that they see through DequantizeLinear.
void addDequantizedOperators(lowering::FrontEnd &frontEnd);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_DEQUANTIZEDOPERATORS_H
