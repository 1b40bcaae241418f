//===- Tiling.h - Tiling and fusion that keep results -----------*- C++ -*-===//

#ifndef MLIRD_PASSES_TILING_TILING_H
#define MLIRD_PASSES_TILING_TILING_H

#include "mlir/IR/PatternMatch.h"

#include <optional>
#include <string>

namespace mlird::tiling {

/// The loops that an op is put in.
struct LoopNest {
  /// A tile size for each of the op's loops. 0, or none, leaves a loop whole.
  llvm::SmallVector<int64_t> sizes;
  /// The op's first loops, outermost first.
  llvm::SmallVector<int64_t> interchange;
  /// One scf.forall, instead of an scf.for for each loop that is cut.
  bool forall = false;
  /// The device mapping of an scf.forall.
  llvm::SmallVector<mlir::Attribute> mapping;

  bool cuts(unsigned loop) const {
    return loop < sizes.size() && sizes[loop] != 0;
  }
  unsigned countCuts() const { return sizes.size() - llvm::count(sizes, 0); }
};

/// Which of the producers that can be fused are.
enum class Fusion : uint8_t {
  None,
  /// Fills, and those of which each element is then computed once.
  NoRecomputation,
  Greedy,
};

struct TiledOp {
  /// The op on one tile.
  mlir::Operation *op = nullptr;
  /// Outermost first.
  llvm::SmallVector<mlir::Operation *> loops;
  /// The untiled producers that were fused and not erased, users first.
  llvm::SmallVector<mlir::Operation *> leftovers;
};

/// Why `nest` suits no op, if so.
std::optional<std::string> findMalformed(const LoopNest &nest);

/// Why `op` cannot be put in `nest`, if so. The text follows the op's name.
std::optional<std::string> findObstacle(mlir::Operation *op,
                                        const LoopNest &nest);

/// Sizes for the parallel loops of `op` with which a tile of its operands fills
/// at most half of the cache. They meet no obstacle, and may all be 0.
llvm::SmallVector<int64_t> chooseSizes(mlir::Operation *op, int64_t cacheBytes);

/// Replaces `op`, in which findObstacle found nothing, by loops over its tiles.
/// A fused producer with later users is yielded from the loops. Producers for
/// which `keepOut` holds are left alone. A nest that cuts nothing changes
/// nothing. Needs the affine, arith, scf and tensor dialects to be loaded.
mlir::FailureOr<TiledOp>
tileAndFuse(mlir::RewriterBase &rewriter, mlir::Operation *op,
            const LoopNest &nest, Fusion fusion,
            llvm::function_ref<bool(mlir::Operation *)> keepOut = nullptr);

/// Erases the slices and the leftovers that tileAndFuse left without a use.
void eraseLeftovers(mlir::RewriterBase &rewriter, const TiledOp &tiled);

} // namespace mlird::tiling

#endif // MLIRD_PASSES_TILING_TILING_H
