//===- ControlOps.td - Control flow, calls, tuples, tokens -*- tablegen -*-===//

include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "passes/stablehlo/IR/Dialect.td"

def Values : Variadic<AnyType>;

def ReturnOp : StablehloOp<"return", [Pure, Terminator]> {
  let arguments = (ins Values:$results);
  let assemblyFormat = "$results attr-dict (`:` type($results)^)?";
}

class FlowOp<string mnemonic, list<Trait> traits = []>
    : StablehloOp<mnemonic, traits # [RecursiveMemoryEffects]> {
  let results = (outs Values:$outputs);
  let hasRegionVerifier = 1;
}

def IfOp : FlowOp<"if"> {
  let arguments = (ins 0DTensorOf<[I1]>:$pred);
  let regions = (region SizedRegion<1>:$true_branch,
                        SizedRegion<1>:$false_branch);
}

def CaseOp : FlowOp<"case"> {
  let summary = "Runs the region at an index, or the last if there is none";
  let arguments = (ins 0DTensorOf<[I32]>:$index);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def WhileOp : FlowOp<"while", [DeclareOpInterfaceMethods<OpAsmOpInterface,
                                   ["getAsmBlockArgumentNames"]>]> {
  let description = [{
    The operands, the arguments of both regions and the results have the same
    types. What the body returns may differ from them in which sizes are static.
  }];
  let arguments = (ins Values:$inputs);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}

def OptimizationBarrierOp : StablehloOp<"optimization_barrier", [Pure]> {
  let arguments = (ins Values:$inputs);
  let results = (outs Values:$outputs);
  let assemblyFormat = [{
    attr-dict ($inputs^ `:` custom<PairedTypes>(type($inputs), type($outputs)))
    : (`(` `)`)?
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

def CompositeOp : StablehloOp<"composite",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "A named op that means the same as a call of its decomposition";
  let arguments = (ins Values:$inputs, StrAttr:$name,
                       OptionalAttr<DictionaryAttr>:$composite_attributes,
                       FlatSymbolRefAttr:$decomposition,
                       OptionalAttr<I32Attr>:$version);
  let results = (outs Values:$outputs);
  let regions = (region VariadicRegion<AnyRegion>:$composite_regions);
  let assemblyFormat =
      Typed<"$name $inputs (` ` `(` $composite_regions^ `)`)?">.format;
}

def CustomCallOp : StablehloOp<"custom_call",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins
    Values:$inputs, StrAttr:$call_target_name,
    DefaultValuedOptionalAttr<BoolAttr, "false">:$has_side_effect,
    OptionalAttr<AnyAttrOf<[StrAttr, DictionaryAttr]>>:$backend_config,
    OptionalAttr<I32Attr>:$api_version,
    OptionalAttr<FlatSymbolRefArrayAttr>:$called_computations,
    OptionalAttr<ArrayAttr>:$operand_layouts,
    OptionalAttr<ArrayAttr>:$result_layouts,
    OptionalAttr<ArrayAttr>:$output_operand_aliases,
    OptionalAttr<ArrayAttr>:$result_tilings);
  let results = (outs Values:$outputs);
  let assemblyFormat =
      Typed<"custom<Target>($call_target_name) `(` $inputs `)`">.format;
}

//===----------------------------------------------------------------------===//
// Tuples, tokens and devices
//===----------------------------------------------------------------------===//

def TupleOp : StablehloOp<"tuple", [Pure]> {
  let arguments = (ins Values:$val);
  let results = (outs AnyTuple:$result);
  let assemblyFormat =
      "$val attr-dict `:` custom<TupleTypes>(type($val), type($result))";
  let hasVerifier = 1;
}

def GetTupleElementOp : StablehloOp<"get_tuple_element", [Pure]> {
  let arguments = (ins AnyTuple:$operand,
                       ConfinedAttr<I32Attr, [IntNonNegative]>:$index);
  let results = (outs AnyType:$result);
  let assemblyFormat = Typed<"$operand `[` $index `]`">.format;
  let hasVerifier = 1;
}

def AfterAllOp : StablehloOp<"after_all", [Pure]> {
  let arguments = (ins Variadic<Token>:$inputs);
  let results = (outs Token:$result);
  let assemblyFormat = "$inputs attr-dict `:` qualified(type($result))";
}

class SourceOp<string mnemonic, Type type> : StablehloOp<mnemonic, [Pure]> {
  let results = (outs type:$output);
  let assemblyFormat = "attr-dict `:` qualified(type($output))";
}

def CreateTokenOp : SourceOp<"create_token", Token>;
def PartitionIdOp : SourceOp<"partition_id", 0DTensorOf<[UI32]>>;
def ReplicaIdOp : SourceOp<"replica_id", 0DTensorOf<[UI32]>>;
