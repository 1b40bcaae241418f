//===- Passes.td - Tiling without a script -----------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class TilingPass<string name> : Pass<name> {
  let options = [
    ListOption<"tileSizes", "tile-sizes", "int64_t",
               "A size for each loop; 0 leaves it whole (default: chosen)">,
    ListOption<"interchange", "interchange", "int64_t",
               "The order of the loops, outermost first">,
    Option<"cacheSize", "cache-size", "int64_t", "262144",
           "The bytes of cache that sizes are chosen for">,
  ];
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tensor::TensorDialect"];
}

def TileAndFusePass : TilingPass<"tile-and-fuse"> {
  let summary = "Tile the last op of each chain into scf.for and fuse the rest";
  let description = [{
    With `tile-sizes`, an op that cannot be tiled correctly is an error. Without,
    sizes come from the shapes and `cache-size`, and such an op is left alone.
  }];
}

def TileToForallPass : TilingPass<"tile-to-forall"> {
  let summary =
      "Tile the last op of each chain into scf.forall and fuse the rest";
  let description = [{
    As `tile-and-fuse`, but tiles run in parallel, so no reduction can be cut.
  }];
}
