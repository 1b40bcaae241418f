//===- TransformOps.td - Tiling from a transform script ----*- tablegen -*-===//

include "mlir/Dialect/SCF/IR/DeviceMappingInterface.td"
include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class TilingOp<string name> : Op<Transform_Dialect, "mlird." # name,
    [FunctionalStyleTransformOpTrait, MemoryEffectsOpInterface,
     DeclareOpInterfaceMethods<TransformOpInterface>]> {
  let cppNamespace = "::mlird::tiling";
  let results = (outs TransformHandleTypeInterface:$tiled,
                      Variadic<TransformHandleTypeInterface>:$loops);
  let hasVerifier = 1;
}

def FuseAndYieldOp : TilingOp<"fuse_and_yield"> {
  let summary = "Tile each target op and fuse its producers";
  let description = [{
    If a fused producer also has users after the loops, the loops yield its
    result. `[8, 16]` are the tile sizes, `interchange [1, 0]` orders the loops,
    and `use_forall true` creates one `scf.forall` instead of nested `scf.for`
    loops.

    The op consumes the target handle. It returns a handle to the tiled ops, and
    then a handle for each new loop, outermost first. If a target cannot be
    tiled, the failure is silenceable and no target has changed.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
      DefaultValuedAttr<I64ArrayAttr, "{}">:$tile_sizes,
      DefaultValuedAttr<I64ArrayAttr, "{}">:$tile_interchange,
      DefaultValuedAttr<BoolAttr, "false">:$use_forall);
  let assemblyFormat = [{
    $target ($tile_sizes^)? (`interchange` $tile_interchange^)?
    (`use_forall` $use_forall^)? attr-dict
    `:` functional-type(operands, results)
  }];
}

def TileUsingForallOp : TilingOp<"tile_using_forall"> {
  let summary = "Tile each target op into an scf.forall, without fusion";
  let description = [{
    `[8, 16]` are the tile sizes, `interchange = [1, 0]` orders the loops, and
    `mapping = [#gpu.block<y>, #gpu.block<x>]` sets the device mapping of the
    `scf.forall`. A reduction loop cannot be tiled.

    The op consumes the target handle. It returns a handle to the tiled ops and
    a handle to their loops. If a target cannot be tiled, the failure is
    silenceable and no target has changed.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
      DefaultValuedAttr<I64ArrayAttr, "{}">:$tile_sizes,
      DefaultValuedOptionalAttr<I64ArrayAttr, "{}">:$interchange,
      OptionalAttr<DeviceMappingArrayAttr>:$mapping);
  let assemblyFormat = [{
    $target ($tile_sizes^)? (`interchange` `=` $interchange^)?
    (`mapping` `=` $mapping^)? attr-dict
    `:` functional-type(operands, results)
  }];
}
