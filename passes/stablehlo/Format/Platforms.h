//===- Platforms.h - Choosing one of an export's platforms ------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_PLATFORMS_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_PLATFORMS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlird::stablehlo {

/// Replaces the first argument of `main` with `index`, and
/// each `case` that this decides with its branch, in the callees too.
///
///   func @main(%platform, %x)
///     %0 = case(%platform) ({ call @on_tpu(%x) }, { call @on_cpu(%x) })
///
///   func @main(%x)
///     %0 = call @on_cpu(%x)
///
/// That argument is a scalar i32 or i64, and `main` reaches every function but
/// is not called itself.
void choosePlatform(mlir::func::FuncOp main, int64_t index);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_PLATFORMS_H
