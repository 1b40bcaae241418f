//===- Advice.h - Steps for the ops that cannot be lowered ------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_ADVICE_H
#define MLIRD_PASSES_STABLEHLO_IR_ADVICE_H

#include "passes/lowering/Driver/Advice.h"

namespace mlird::stablehlo {

/// Says which kind of JAX code an op comes from, and what to do about it.
struct JaxAdvice : lowering::Advice {
  using Advice::Advice;

  llvm::StringRef adviseOn(mlir::Operation *op) const override;
};

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_IR_ADVICE_H
