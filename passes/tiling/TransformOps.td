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
  let summary = "Tiles each target and fuses its producers";
  let description = [{
    A producer with later users is yielded from the loops. Consumes the target,
    and returns the tiled ops and a handle for each loop, outermost first. If a
    target cannot be tiled, the failure is silenceable and nothing has changed.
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
  let summary = "Tiles each target into an scf.forall";
  let description = [{
    Consumes the target, and returns the tiled ops and their loops. If a target
    cannot be tiled, the failure is silenceable and nothing has changed.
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
