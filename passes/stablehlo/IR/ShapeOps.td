//===- ShapeOps.td - Ops that move elements ----------------*- tablegen -*-===//

include "mlir/Interfaces/SideEffectInterfaces.td"
include "passes/stablehlo/IR/Dialect.td"

def Axis : ConfinedAttr<I64Attr, [IntNonNegative]>;
def ScalarTensor : 0DTensorOf<[AnyType]>;
def ScalarIndex : 0DTensorOf<[AnyInteger]>;
def Sizes : 1DTensorOf<[AnyInteger, Index]>;

class ShapeOp<string mnemonic, string syntax, dag inputs>
    : StablehloOp<mnemonic, [Pure]> {
  let arguments = inputs;
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = Typed<syntax>.format;
  let hasVerifier = 1;
}

def IotaOp : ShapeOp<"iota", "", (ins Axis:$iota_dimension)> {
  let results = (outs AnyStaticShapeTensor:$output);
  let assemblyFormat = "`dim` `=` $iota_dimension attr-dict `:` type($output)";
}

def BitcastConvertOp
    : ShapeOp<"bitcast_convert", "$operand", (ins AnyRankedTensor:$operand)> {
  let hasVerifier = 0;
}

def BroadcastOp
    : ShapeOp<"broadcast", "$operand `,` `sizes` `=` $broadcast_sizes",
              (ins AnyRankedTensor:$operand,
                   DenseI64ArrayAttr:$broadcast_sizes)>;

def BroadcastInDimOp : ShapeOp<"broadcast_in_dim",
    "$operand `,` `dims` `=` $broadcast_dimensions",
    (ins AnyRankedTensor:$operand, DenseI64ArrayAttr:$broadcast_dimensions)>;

def ConcatenateOp : ShapeOp<"concatenate",
    "custom<LeadingOperands>($inputs) `dim` `=` $dimension",
    (ins Variadic<AnyRankedTensor>:$inputs, Axis:$dimension)>;

def PadOp : ShapeOp<"pad", [{
      $operand `,` $padding_value `,` `low` `=` $edge_padding_low `,`
      `high` `=` $edge_padding_high `,` `interior` `=` $interior_padding
    }],
    (ins AnyRankedTensor:$operand, ScalarTensor:$padding_value,
         DenseI64ArrayAttr:$edge_padding_low,
         DenseI64ArrayAttr:$edge_padding_high,
         DenseI64ArrayAttr:$interior_padding)>;

def ReshapeOp : ShapeOp<"reshape", "$operand", (ins AnyRankedTensor:$operand)>;

def ReverseOp : ShapeOp<"reverse", "",
    (ins AnyRankedTensor:$operand, DenseI64ArrayAttr:$dimensions)> {
  let assemblyFormat = [{
    $operand `,` `dims` `=` $dimensions attr-dict `:`
    custom<SharedType>(type($operand), type($result))
  }];
}

def TransposeOp : ShapeOp<"transpose", "$operand `,` `dims` `=` $permutation",
    (ins AnyRankedTensor:$operand, DenseI64ArrayAttr:$permutation)>;

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

def SliceOp : ShapeOp<"slice",
    "$operand custom<Ranges>($start_indices, $limit_indices, $strides)",
    (ins AnyRankedTensor:$operand, DenseI64ArrayAttr:$start_indices,
         DenseI64ArrayAttr:$limit_indices, DenseI64ArrayAttr:$strides)>;

def DynamicSliceOp : ShapeOp<"dynamic_slice", [{
      $operand `,` custom<LeadingOperands>($start_indices)
      `sizes` `=` $slice_sizes
    }],
    (ins AnyRankedTensor:$operand, Variadic<ScalarIndex>:$start_indices,
         DenseI64ArrayAttr:$slice_sizes)>;

def DynamicUpdateSliceOp : ShapeOp<"dynamic_update_slice", "operands",
    (ins AnyRankedTensor:$operand, AnyRankedTensor:$update,
         Variadic<ScalarIndex>:$start_indices)>;

//===----------------------------------------------------------------------===//
// Dynamic shapes
//===----------------------------------------------------------------------===//

def DynamicBroadcastInDimOp : ShapeOp<"dynamic_broadcast_in_dim",
    "$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions",
    (ins AnyRankedTensor:$operand, Sizes:$output_dimensions,
         DenseI64ArrayAttr:$broadcast_dimensions,
         OptionalAttr<DenseI64ArrayAttr>:$known_expanding_dimensions,
         OptionalAttr<DenseI64ArrayAttr>:$known_nonexpanding_dimensions)>;

def DynamicIotaOp
    : ShapeOp<"dynamic_iota", "$output_shape `,` `dim` `=` $iota_dimension",
              (ins Sizes:$output_shape, Axis:$iota_dimension)>;

def DynamicPadOp : ShapeOp<"dynamic_pad", "operands",
    (ins AnyRankedTensor:$operand, ScalarTensor:$padding_value,
         Sizes:$edge_padding_low, Sizes:$edge_padding_high,
         Sizes:$interior_padding)>;

def DynamicReshapeOp : ShapeOp<"dynamic_reshape", "operands",
    (ins AnyRankedTensor:$operand, Sizes:$output_shape)>;

def RealDynamicSliceOp : ShapeOp<"real_dynamic_slice", "operands",
    (ins AnyRankedTensor:$operand, Sizes:$start_indices, Sizes:$limit_indices,
         Sizes:$strides)>;

def GetDimensionSizeOp
    : ShapeOp<"get_dimension_size", "$operand `,` `dim` `=` $dimension",
              (ins AnyRankedTensor:$operand, Axis:$dimension)> {
  let results = (outs 0DTensorOf<[I32]>:$result);
}

def SetDimensionSizeOp : ShapeOp<"set_dimension_size",
    "$operand `,` $size `,` `dim` `=` $dimension",
    (ins AnyRankedTensor:$operand, ScalarIndex:$size, Axis:$dimension)>;
