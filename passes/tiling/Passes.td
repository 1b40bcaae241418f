//===- Passes.td - Tiling without a script -----------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class TilingPass<string name> : Pass<name> {
  let options = [
    ListOption<"tileSizes", "tile-sizes", "int64_t",
               "The tile size for each loop, or 0 to leave that loop untiled">,
    ListOption<"interchange", "interchange", "int64_t",
               "The order of the new loops, outermost first">,
    Option<"cacheSize", "cache-size", "int64_t", "262144",
           "The cache size in bytes, used when tile-sizes is not given">,
  ];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def TileAndFusePass : TilingPass<"tile-and-fuse"> {
  let summary = "Tile ops into scf.for loops and fuse their producers";
  let description = [{
    Tiles the last op of each chain of linalg ops, and computes its producers
    tile by tile in the same loops. For a model, run `lower-to-linalg` first.

    With `tile-sizes`, an op that cannot be tiled correctly is an error. Without
    it, the pass chooses sizes from the shapes and `cache-size`, tiles no
    reduction loop, and skips the ops that it cannot tile. The [guide to
    tiling](../guides/tiling.md) says which those are.
  }];
}

def TileToForallPass : TilingPass<"tile-to-forall"> {
  let summary = "Tile ops into an scf.forall and fuse their producers";
  let description = [{
    Works like `tile-and-fuse`, but creates one `scf.forall`. Its tiles may run
    in parallel, so a reduction loop cannot be tiled.
  }];
}
