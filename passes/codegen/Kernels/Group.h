//===- Group.h - The linalg ops of one kernel -------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_GROUP_H
#define MLIRD_PASSES_CODEGEN_KERNELS_GROUP_H

#include "passes/codegen/Kernels/Nest.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlird::codegen {

/// A reduction, the fill of its output, and perhaps the elementwise op that is
/// the only reader of that. Its outputs share no memory with what the reduction
/// reads.
struct Group {
  /// Fails unless `region` is as `codegen-group-kernels` makes it.
  static std::optional<Group> match(mlir::scf::ExecuteRegionOp region);

  mlir::linalg::FillOp fill;
  mlir::linalg::LinalgOp reduction;
  /// These three are set together. The buffer is that of the reduction.
  mlir::linalg::LinalgOp epilogue;
  mlir::memref::AllocOp alloc;
  mlir::memref::DeallocOp dealloc;
};

/// Whether the kernel for `op`, whose nest is `nest`, takes a start and an
/// epilogue.
bool mayFuse(mlir::linalg::LinalgOp op, const Nest &nest);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_GROUP_H
