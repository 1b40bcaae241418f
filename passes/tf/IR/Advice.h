//===- Advice.h - Steps for the ops that cannot be lowered ------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_IR_ADVICE_H
#define MLIRD_PASSES_TF_IR_ADVICE_H

#include "passes/lowering/Driver/Advice.h"

namespace mlird::tf {

/// Says which kind of TensorFlow code an op comes from, and what to do.
struct TFAdvice : lowering::Advice {
  using Advice::Advice;

  llvm::StringRef adviseOn(mlir::Operation *op) const override;
};

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_IR_ADVICE_H
