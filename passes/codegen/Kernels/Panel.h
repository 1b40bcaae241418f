//===- Panel.h - The factor that a tile loads as vectors --------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_KERNELS_PANEL_H
#define MLIRD_PASSES_CODEGEN_KERNELS_PANEL_H

#include "passes/codegen/Kernels/NestBuilder.h"
#include "passes/codegen/Kernels/Product.h"

namespace mlird::codegen {

/// The access of `nest` that reads `factor`.
const Access &findAccess(const Nest &nest, const Product::Factor &factor);

/// Applies the casts of `factor` to its element, or to a vector of them.
mlir::Value emitCasts(NestBuilder &b, const Product::Factor &factor,
                      mlir::Value element, Lanes lanes);

/// How `codegen-pack-weights` has stored a panel. Each term has `columns`
/// neighbouring columns, also past the last one, and each column has `depth`
/// neighbouring terms of the last reduction loop.
struct Packing {
  static std::optional<Packing> find(const Nest &nest, const Product &product);

  int64_t columns, depth;
};

/// Gives a tile the vectors of one strip of columns. It reads them where they
/// are if they are dense enough, and otherwise from a copy on the stack, which
/// holds one block of terms.
class Panel {
public:
  /// `tiles` of them read each block, which may be dynamic.
  Panel(NestBuilder &b, const Product &product, const TileShape &tile,
        int64_t tiles);

  /// The most trips of the reduction loops in a block, in steps of the depth.
  int64_t getMostSteps() const;
  /// Makes room for a block of `sizes`.
  void reserve(llvm::ArrayRef<int64_t> sizes);
  /// Starts on the current span of columns. Returns the column of the tile's
  /// first lane, which for the last strip may lie before the span.
  mlir::Value enterStrip();
  /// Starts on the current spans of the reduction loops.
  void enterBlock();
  /// The vectors at the current terms. They are cast unless they have depth.
  Values load();
  /// Asks for a share of the next block of packed weights, which is the same
  /// terms in the block that follows. `turn` counts the tiles.
  void prefetch(mlir::Value turn);

private:
  mlir::Value getTermDistance();
  Values loadInPlace();
  void copyByColumns();
  void copyByTerms(int64_t side);
  mlir::Value getCopyOffset();

  NestBuilder &b;
  const Product &product;
  const TileShape &tile;
  const Access &access;
  std::optional<Packing> packing;
  /// Whether every strip has a column for each lane.
  bool isFull;
  bool isCopied, isSeldomRead;
  mlir::Value copy, firstColumn;
  llvm::SmallVector<int64_t> blockSizes;
  /// The offset of each vector of the strip, at the first term.
  Values starts;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_KERNELS_PANEL_H
