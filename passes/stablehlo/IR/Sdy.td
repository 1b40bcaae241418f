//===- Sdy.td - The sdy dialect ----------------------------*- tablegen -*-===//

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SdyDialect : Dialect {
  let name = "sdy";
  let cppNamespace = "::mlird::sdy";
  let summary = "Shardy's ops, as far as JAX emits them";
  let description = [{
    Other ops stay unregistered. Meshes and shardings are kept as text.
  }];
  let extraClassDeclaration = [{
    mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                   mlir::Type type) const override;
  }];
}

def MeshOp : Op<SdyDialect, "mesh", [Symbol]> {
  let arguments = (ins SymbolNameAttr:$sym_name, AnyAttr:$mesh);
  let assemblyFormat = "$sym_name `=` custom<Mesh>($mesh) attr-dict";
  let hasVerifier = 1;
}

/// Gives its operand, placed on devices in a certain way.
class PlacementOp<string mnemonic, list<Trait> traits>
    : Op<SdyDialect, mnemonic, traits # [AllTypesMatch<["input", "result"]>]> {
  let arguments = (ins AnyType:$input, AnyAttr:$sharding);
  let results = (outs AnyType:$result);
  let assemblyFormat =
      "$input custom<Sharding>($sharding) attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def ReshardOp : PlacementOp<"reshard", [Pure]>;

// Unused, it still constrains its operand, so it must not look dead.
def ShardingConstraintOp : PlacementOp<"sharding_constraint", []>;

def ShardingGroupOp : Op<SdyDialect, "sharding_group"> {
  let arguments = (ins AnyRankedTensor:$input, I64Attr:$group_id);
  let assemblyFormat =
      "$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)";
}

def ManualComputationOp : Op<SdyDialect, "manual_computation",
    [IsolatedFromAbove, RecursiveMemoryEffects]> {
  let summary = "Runs its region on each device's share of the operands";
  let arguments = (ins Variadic<AnyType>:$tensors, AnyAttr:$in_shardings,
                       AnyAttr:$out_shardings, AnyAttr:$manual_axes);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = [{
    `(` $tensors `)` `in_shardings` `` `=` `` custom<Shardings>($in_shardings)
    `out_shardings` `` `=` `` custom<Shardings>($out_shardings)
    `manual_axes` `` `=` `` custom<Axes>($manual_axes) custom<Body>($body)
    attr-dict `:` functional-type($tensors, $outputs)
  }];
  let hasVerifier = 1;
}

def ReturnOp : Op<SdyDialect, "return", [Pure, Terminator]> {
  let arguments = (ins Variadic<AnyType>:$results);
  let assemblyFormat = "attr-dict $results (`:` type($results)^)?";
}
