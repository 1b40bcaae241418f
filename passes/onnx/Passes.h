//===- Passes.h - Passes on ONNX modules ------------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_PASSES_H
#define MLIRD_PASSES_ONNX_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::lowering {
class FrontEnd;
} // namespace mlird::lowering

namespace mlird::onnx {

#define GEN_PASS_DECL
#include "passes/onnx/Passes.h.inc"

/// The operators and conventions that onnx-to-linalg uses.
std::unique_ptr<lowering::FrontEnd> createFrontEnd();

/// The names of the ops that onnx-to-linalg lowers.
std::vector<std::string> listOperators();

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_PASSES_H
