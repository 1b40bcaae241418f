//===- Onnx.td - The registered part of the onnx dialect ---*- tablegen -*-===//

#ifndef MLIRD_PASSES_ONNX_IR_ONNX_TD
#define MLIRD_PASSES_ONNX_IR_ONNX_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def OnnxDialect : Dialect {
  let name = "onnx";
  let cppNamespace = "::mlird::onnx";
  let summary = "ONNX graphs; OnnxDialect.h describes their form";
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasOperationInterfaceFallback = 1;
}

def OnnxUnknownType : TypeDef<OnnxDialect, "Unknown"> {
  let mnemonic = "unknown";
  let summary = "an element type that is not inferred yet";
}

class OnnxOp<string mnemonic, list<Trait> traits>
    : Op<OnnxDialect, mnemonic, traits>;

def OnnxValue : AnyTypeOf<[AnyTensor, NoneType]>;

def Onnx_ConstantOp : OnnxOp<"Constant", [
    ConstantLike, Pure, AllTypesMatch<["value", "output"]>]> {
  let summary = "an initializer or a Constant node";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyStaticShapeTensor:$output);
  let builders = [OpBuilder<(ins "::mlir::ElementsAttr":$value), [{
    build($_builder, $_state, value.getType(), value);
  }]>];
  let hasFolder = 1;
}

def Onnx_NoValueOp : OnnxOp<"NoValue", [Pure]> {
  let summary = "stands for an omitted optional input";
  let arguments = (ins UnitAttr:$value);
  let results = (outs NoneType:$none);
}

def Onnx_YieldOp : OnnxOp<"Yield", [Pure, Terminator]> {
  let summary = "gives the outputs of a subgraph";
  let arguments = (ins Variadic<AnyTensor>:$outputs);
}

class OnnxControlFlowOp<string mnemonic>
    : OnnxOp<mnemonic, [RecursiveMemoryEffects]> {
  let results = (outs Variadic<AnyTensor>:$outputs);
  let hasRegionVerifier = 1;
}

def Onnx_IfOp : OnnxControlFlowOp<"If"> {
  let summary = "runs one of two subgraphs";
  let arguments = (ins AnyTensor:$cond);
  let regions = (region SizedRegion<1>:$then_branch,
                        SizedRegion<1>:$else_branch);
}

def Onnx_LoopOp : OnnxControlFlowOp<"Loop"> {
  let summary = "repeats a subgraph, up to a count and while a condition holds";
  let description = [{
    The body takes the iteration number, the condition and the carried values.
    It yields the next condition, the carried values and the scan outputs.
  }];
  let arguments = (ins OnnxValue:$max_trip_count, OnnxValue:$cond,
                       Variadic<AnyTensor>:$initial_values);
  let regions = (region SizedRegion<1>:$body);
}

def Onnx_ScanOp : OnnxControlFlowOp<"Scan"> {
  let summary = "runs a subgraph over slices of its inputs";
  let description = [{
    The inputs are the states, then `num_scan_inputs` tensors to slice. The
    body takes one value for each, and yields the states and the scan outputs.
  }];
  let arguments = (ins Variadic<AnyTensor>:$inputs,
                       SI64Attr:$num_scan_inputs,
                       OptionalAttr<I64ArrayAttr>:$scan_input_axes,
                       OptionalAttr<I64ArrayAttr>:$scan_input_directions,
                       OptionalAttr<I64ArrayAttr>:$scan_output_axes,
                       OptionalAttr<I64ArrayAttr>:$scan_output_directions);
  let regions = (region SizedRegion<1>:$body);
}

#endif // MLIRD_PASSES_ONNX_IR_ONNX_TD
