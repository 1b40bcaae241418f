//===- RegionOps.td - Ops that apply a scalar function -----*- tablegen -*-===//

include "mlir/Interfaces/SideEffectInterfaces.td"
include "passes/stablehlo/IR/Dialect.td"

def Tensors : Variadic<AnyRankedTensor>;
def OptionalSizes : OptionalAttr<DenseI64ArrayAttr>;
def OptionalFlag : DefaultValuedOptionalAttr<BoolAttr, "false">;

class RegionOp<string mnemonic, list<Trait> traits = []>
    : StablehloOp<mnemonic, traits # [RecursiveMemoryEffects]> {
  let results = (outs Tensors:$outputs);
  let hasRegionVerifier = 1;
}

def MapOp : RegionOp<"map"> {
  let arguments = (ins Tensors:$inputs, DenseI64ArrayAttr:$dimensions);
  let regions = (region SizedRegion<1>:$computation);
}

def ReduceOp : RegionOp<"reduce", [SameVariadicOperandSize]> {
  let arguments = (ins Tensors:$inputs, Tensors:$init_values,
                       DenseI64ArrayAttr:$dimensions);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}

def ReduceWindowOp : RegionOp<"reduce_window", [SameVariadicOperandSize]> {
  let arguments = (ins Tensors:$inputs, Tensors:$init_values,
                       DenseI64ArrayAttr:$window_dimensions,
                       OptionalSizes:$window_strides,
                       OptionalSizes:$base_dilations,
                       OptionalSizes:$window_dilations,
                       OptionalAttr<I64ElementsAttr>:$padding);
  let regions = (region SizedRegion<1>:$body);
}

def ScatterOp : RegionOp<"scatter", [SameVariadicOperandSize]> {
  let arguments = (ins Tensors:$inputs,
                       RankedTensorOf<[AnyInteger, Index]>:$scatter_indices,
                       Tensors:$updates,
                       ScatterDimensionNumbers:$scatter_dimension_numbers,
                       OptionalFlag:$indices_are_sorted,
                       OptionalFlag:$unique_indices);
  let regions = (region SizedRegion<1>:$update_computation);
}

def SelectAndScatterOp : RegionOp<"select_and_scatter"> {
  let arguments = (ins AnyRankedTensor:$operand, AnyRankedTensor:$source,
                       AnyRankedTensor:$init_value,
                       OptionalSizes:$window_dimensions,
                       OptionalSizes:$window_strides,
                       OptionalAttr<I64ElementsAttr>:$padding);
  let regions = (region SizedRegion<1>:$select, SizedRegion<1>:$scatter);
}

def SortOp : RegionOp<"sort"> {
  let arguments = (ins Tensors:$inputs,
                       DefaultValuedOptionalAttr<I64Attr, "-1">:$dimension,
                       OptionalFlag:$is_stable);
  let regions = (region SizedRegion<1>:$comparator);
}

/// These talk to other devices, so their effects are unknown. They are defined
/// because MLIR takes an unregistered op with a region for a symbol table.
class CollectiveOp<string mnemonic, dag properties = (ins)>
    : StablehloOp<mnemonic> {
  let arguments = !con(properties, (ins
    Tensors:$inputs, AnyAttr:$replica_groups,
    OptionalAttr<ChannelHandle>:$channel_handle,
    UnitAttr:$use_global_device_ids));
  let results = (outs Tensors:$outputs);
  let regions = (region SizedRegion<1>:$computation);
}

def AllReduceOp : CollectiveOp<"all_reduce">;
def CollectiveReduceOp
    : CollectiveOp<"collective_reduce", (ins UnitAttr:$has_dynamic_root)>;
def ReduceScatterOp
    : CollectiveOp<"reduce_scatter", (ins I64Attr:$scatter_dimension)>;

def AsyncStartOp : StablehloOp<"async_start"> {
  let arguments = (ins Tensors:$inputs);
  let results = (outs AnyType:$future);
  let regions = (region SizedRegion<1>:$body);
}
