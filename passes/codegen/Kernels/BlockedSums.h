//===- BlockedSums.h - Keeps long f32 sums accurate -------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_BLOCKEDSUMS_H
#define MLIRD_PASSES_CODEGEN_KERNELS_BLOCKEDSUMS_H

#include "passes/codegen/Kernels/NestBuilder.h"

namespace mlird::codegen {

/// Adds the sums of a nest on three levels, so that no term is rounded to f32
/// more than `maxRoundings` times:
///
///   for each group:
///     for each block of the group:
///       part = -0.0
///       for each trip of the block: part += term    // In a register.
///       out += part
///     total += extf(out); out = -0.0                // Seldom, so cheap.
///   out = truncf(total)
///
/// The trips keep their order, so other outputs of the nest are not affected.
/// With no sum that may be long, there is one group of one block.
class BlockedSums {
public:
  /// A kernel adds `lanes` trips of the last reduction loop at once. If it has
  /// a `depth`, a block is that many trips of the last loop, for any nest.
  explicit BlockedSums(NestBuilder &b, int64_t lanes = 1,
                       std::optional<int64_t> depth = std::nullopt);

  /// For a kernel that adds each term straight to the output.
  static BlockedSums withoutBlocks(NestBuilder &b);

  /// Whether the nest has a sum that one running total would spoil.
  static bool isNeeded(const Nest &nest, int64_t lanes = 1);

  /// Runs the parallel loops `outer`, and in them `emit` for each group. That
  /// must run the other parallel loops.
  void forGroups(llvm::ArrayRef<Loop> outer, llvm::function_ref<void()> emit);
  /// Runs `emit` for each block of the current group.
  void forBlocks(llvm::function_ref<void()> emit);

  /// What a block's accumulator starts as, and what to store when it ends.
  mlir::Value start(const Access &output, Lanes lanes);
  mlir::Value finish(mlir::Value part, const Access &output, Lanes lanes);

private:
  Values chooseSizes(mlir::ValueRange units, int64_t count, int64_t lanes);
  mlir::Value allocateTotals(const Access &output, llvm::ArrayRef<Loop> loops,
                             mlir::Value isUsed);
  void endGroup(llvm::ArrayRef<Loop> loops, mlir::ValueRange totals);

  NestBuilder &b;
  /// The outputs that are added in blocks.
  llvm::SmallVector<Access> sums;
  /// How many trips of each reduction loop they hold. Empty means all.
  Values blockSizes, groupSizes;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_BLOCKEDSUMS_H
