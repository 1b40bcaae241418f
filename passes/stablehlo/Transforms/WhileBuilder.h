//===- WhileBuilder.h - Builds unrolled StableHLO loops ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_TRANSFORMS_WHILEBUILDER_H
#define MLIRD_PASSES_STABLEHLO_TRANSFORMS_WHILEBUILDER_H

#include "passes/loops/Transforms/LoopBuilder.h"

namespace mlird::stablehlo {

/// Builds `stablehlo.while` loops over an i32, or an i64 if the count needs it.
/// Copies get channel ids that nothing under `root` has now.
std::unique_ptr<loops::LoopBuilder> createWhileBuilder(mlir::Operation *root);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_TRANSFORMS_WHILEBUILDER_H
