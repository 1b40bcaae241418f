//===- Passes.h - Passes on TensorFlow modules ------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_PASSES_H
#define MLIRD_PASSES_TF_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlird::lowering {
class FrontEnd;
} // namespace mlird::lowering

namespace mlird::tf {

/// What tf-lower-globals does with a handle that is chosen at run time.
enum class Ambiguous { Error, Dispatch };

class TFDialect;

/// A dialect extension, which declares the ops that have a pure row.
void declarePureOperators(mlir::MLIRContext *context, TFDialect *dialect);

/// The operators and conventions that tf-to-linalg uses.
std::unique_ptr<lowering::FrontEnd> createFrontEnd();

/// The names of the ops that tf-to-linalg lowers.
std::vector<std::string> listOperators();

#define GEN_PASS_DECL
#include "passes/tf/Passes.h.inc"

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_PASSES_H
