//===- NumericOps.td - Products, transforms, random bits ---*- tablegen -*-===//

include "mlir/Interfaces/SideEffectInterfaces.td"
include "passes/stablehlo/IR/Dialect.td"

def Precisions : OptionalAttr<TypedArrayAttrBase<PrecisionAttr, "precisions">>;

class NumericOp<string mnemonic, string syntax, dag inputs,
                list<Trait> traits = [Pure]> : StablehloOp<mnemonic, traits> {
  let arguments = inputs;
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = Typed<syntax>.format;
}

defvar factors = (ins AnyRankedTensor:$lhs, AnyRankedTensor:$rhs);

def ConvolutionOp : NumericOp<"convolution", [{
      `(` $lhs `,` $rhs `)` `dim_numbers` `=` custom<Layouts>($dimension_numbers)
      `,` `window` `=` custom<Window>($window_strides, $padding, $lhs_dilation,
                                      $rhs_dilation, $window_reversal)
    }], !con(factors, (ins
      OptionalAttr<DenseI64ArrayAttr>:$window_strides,
      OptionalAttr<I64ElementsAttr>:$padding,
      OptionalAttr<DenseI64ArrayAttr>:$lhs_dilation,
      OptionalAttr<DenseI64ArrayAttr>:$rhs_dilation,
      OptionalAttr<DenseBoolArrayAttr>:$window_reversal,
      ConvDimensionNumbers:$dimension_numbers,
      ConfinedAttr<I64Attr, [IntPositive]>:$feature_group_count,
      ConfinedAttr<I64Attr, [IntPositive]>:$batch_group_count,
      Precisions:$precision_config))> {
  let hasVerifier = 1;
}

def DotOp : NumericOp<"dot",
    "$lhs `,` $rhs (`,` `precision` `=` custom<Precisions>($precision_config)^)?",
    !con(factors, (ins Precisions:$precision_config))>;

def DotGeneralOp : NumericOp<"dot_general", [{
      $lhs `,` $rhs `,`
      custom<Contraction>($dot_dimension_numbers, $precision_config, $algorithm)
    }], !con(factors, (ins DotDimensionNumbers:$dot_dimension_numbers,
                           Precisions:$precision_config,
                           OptionalAttr<AnyAttr>:$algorithm))> {
  let hasVerifier = 1;
}

def EinsumOp
    : NumericOp<"einsum", "$lhs `,` $rhs `,` `config` `=` $einsum_config",
                !con(factors, (ins StrAttr:$einsum_config))>;

def UnaryEinsumOp
    : NumericOp<"unary_einsum", "$operand `,` `config` `=` $einsum_config",
                (ins AnyRankedTensor:$operand, StrAttr:$einsum_config)>;

def CholeskyOp : NumericOp<"cholesky", "",
    (ins AnyRankedTensor:$a, OptionalAttr<BoolAttr>:$lower)> {
  let assemblyFormat = [{
    $a (`,` `lower` `=` $lower^)? attr-dict `:`
    custom<SharedType>(type($a), type($result))
  }];
}

def FftOp : NumericOp<"fft",
    "$operand `,` `type` `=` `` $fft_type `,` `length` `=` $fft_length",
    (ins AnyRankedTensor:$operand, FftTypeAttr:$fft_type,
         DenseI64ArrayAttr:$fft_length)>;

// It advances a hidden state, so it is not pure.
def RngOp : NumericOp<"rng",
    "$a `,` $b `,` $shape `,` `distribution` `=` `` $rng_distribution",
    (ins AnyRankedTensor:$a, AnyRankedTensor:$b, AnyRankedTensor:$shape,
         RngDistributionAttr:$rng_distribution), []>;

def RngBitGeneratorOp : NumericOp<"rng_bit_generator",
    "$initial_state `,` `algorithm` `=` `` $rng_algorithm",
    (ins RngAlgorithmAttr:$rng_algorithm, AnyRankedTensor:$initial_state)> {
  let results = (outs AnyRankedTensor:$output_state, AnyRankedTensor:$output);
}
