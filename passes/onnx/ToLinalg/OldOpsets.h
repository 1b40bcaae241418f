//===- OldOpsets.h - How operators differed before opset 7 ------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_OLDOPSETS_H
#define MLIRD_PASSES_ONNX_TOLINALG_OLDOPSETS_H

#include "passes/lowering/Driver/FrontEnd.h"

namespace mlird::onnx {

/// Wraps the rows that are there, so it comes last.
void addOldOpsets(lowering::FrontEnd &frontEnd);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_OLDOPSETS_H
