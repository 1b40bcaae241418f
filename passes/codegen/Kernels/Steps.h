//===- Steps.h - Steps that make code fast ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_STEPS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_STEPS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

#include <memory>

namespace mlird::codegen {

/// Runs `cse`. That hashes an op without its regions, and so compares in pairs
/// all the branches on one condition. Here their regions count too.
mlir::LogicalResult mergeEqualOps(mlir::ModuleOp module);

/// Merges an elementwise op on tensors into its only user, where that computes
/// no element twice.
std::unique_ptr<mlir::Pass> createFuseElementwisePass();

/// Moves the linalg ops of a long function, on buffers, into functions of their
/// own, one for all that are alike. LLVM's time grows faster than a function
/// does. Runs after buffer deallocation.
std::unique_ptr<mlir::Pass> createOutlineKernelsPass();

struct VectorizeOptions {
  /// The width of the target's vector registers.
  unsigned vectorBits = 128;
  /// Whether floating-point sums may change order, and absorb a product.
  bool reassociate = true;
};

/// Turns linalg ops on buffers that have a reduction loop into tiled loops on
/// vectors, and adds long f32 sums in blocks. It frees what it allocates, so it
/// runs after buffer deallocation.
std::unique_ptr<mlir::Pass>
createVectorizeReductionsPass(const VectorizeOptions &options);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_STEPS_H
