//===- ElementwiseOps.td - Constants and elementwise ops ---*- tablegen -*-===//

include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "passes/stablehlo/IR/Dialect.td"

def ConstantOp : StablehloOp<"constant", [ConstantLike, Pure,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyStaticShapeTensor:$output);
  let builders = [OpBuilder<(ins "mlir::ElementsAttr":$value), [{
    build($_builder, $_state, value.getType(), value);
  }]>];
  let hasCustomAssemblyFormat = 1;
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Quantized : Type<CPred<[{$_self.getDialect().getNamespace() == "quant"}]>,
                     "quantized">;
def Integers : RankedTensorOf<[AnyInteger]>;
def Reals : RankedTensorOf<[AnyFloat, Quantized]>;
def Inexact : RankedTensorOf<[AnyFloat, AnyComplex, Quantized]>;

/// The operands and the result have one shape. With `sameElements`, they have
/// one element type too.
class ElementwiseOp<string mnemonic, bit sameElements, list<Trait> traits = []>
    : StablehloOp<mnemonic, traits # [Pure]> {
  let results = (outs AnyRankedTensor:$result);
  let hasVerifier = 1;
  let extraClassDefinition = [{
    llvm::LogicalResult $cppClass::verify() {
      return verifyElementwise(*this, }] # !if(sameElements, "true", "false") # [{);
    }
  }];
}

class UnaryOp<string mnemonic, Type type = AnyRankedTensor,
              bit sameElements = true> : ElementwiseOp<mnemonic, sameElements> {
  let arguments = (ins type:$operand);
  let assemblyFormat = [{
    $operand attr-dict `:` custom<SharedType>(type($operand), type($result))
  }];
}

class ApproximateOp<string mnemonic> : UnaryOp<mnemonic> {
  let arguments = (ins Inexact:$operand,
                       OptionalAttr<AnyAttr>:$result_accuracy);
}

class ConversionOp<string mnemonic> : UnaryOp<mnemonic, AnyRankedTensor, false>;

def AbsOp : ConversionOp<"abs">;
def CbrtOp : ApproximateOp<"cbrt">;
def CeilOp : UnaryOp<"ceil", Reals>;
def ClzOp : UnaryOp<"count_leading_zeros", Integers>;
def ConvertOp : ConversionOp<"convert">;
def CosineOp : ApproximateOp<"cosine">;
def ExpOp : ApproximateOp<"exponential">;
def Expm1Op : ApproximateOp<"exponential_minus_one">;
def FloorOp : UnaryOp<"floor", Reals>;
def ImagOp : ConversionOp<"imag">;
def Log1pOp : ApproximateOp<"log_plus_one">;
def LogOp : ApproximateOp<"log">;
def LogisticOp : ApproximateOp<"logistic">;
def NegOp : UnaryOp<"negate">;
def NotOp : UnaryOp<"not", Integers>;
def PopulationCountOp : UnaryOp<"popcnt", Integers>;
def RealOp : ConversionOp<"real">;
def RoundNearestEvenOp : UnaryOp<"round_nearest_even", Reals>;
def RoundOp : UnaryOp<"round_nearest_afz", Reals>;
def RsqrtOp : ApproximateOp<"rsqrt">;
def SignOp : UnaryOp<"sign">;
def SineOp : ApproximateOp<"sine">;
def SqrtOp : ApproximateOp<"sqrt">;
def TanOp : ApproximateOp<"tan">;
def TanhOp : ApproximateOp<"tanh">;
def UniformDequantizeOp : ConversionOp<"uniform_dequantize">;
def UniformQuantizeOp : ConversionOp<"uniform_quantize">;

def IsFiniteOp : ElementwiseOp<"is_finite", false> {
  let arguments = (ins Reals:$x);
  let results = (outs RankedTensorOf<[I1]>:$y);
  let assemblyFormat = Typed<"$x">.format;
}

def ReducePrecisionOp : ElementwiseOp<"reduce_precision", true> {
  let arguments = (ins Reals:$operand,
                       ConfinedAttr<I32Attr, [IntPositive]>:$exponent_bits,
                       ConfinedAttr<I32Attr, [IntNonNegative]>:$mantissa_bits);
  let assemblyFormat = [{
    $operand `,` `format` `=` custom<FloatFormat>($exponent_bits, $mantissa_bits)
    attr-dict `:` custom<SharedType>(type($operand), type($result))
  }];
}

class BinaryOp<string mnemonic, Type type = AnyRankedTensor,
               list<Trait> traits = []> : ElementwiseOp<mnemonic, true, traits> {
  let arguments = (ins type:$lhs, type:$rhs);
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:`
    custom<SharedType>(type($lhs), type($rhs), type($result))
  }];
}

def AddOp : BinaryOp<"add", AnyRankedTensor, [Commutative]>;
def AndOp : BinaryOp<"and", Integers, [Commutative]>;
def Atan2Op : BinaryOp<"atan2", Inexact>;
def DivOp : BinaryOp<"divide">;
def MaxOp : BinaryOp<"maximum", AnyRankedTensor, [Commutative]>;
def MinOp : BinaryOp<"minimum", AnyRankedTensor, [Commutative]>;
def MulOp : BinaryOp<"multiply", AnyRankedTensor, [Commutative]>;
def OrOp : BinaryOp<"or", Integers, [Commutative]>;
def PowOp : BinaryOp<"power">;
def RemOp : BinaryOp<"remainder">;
def ShiftLeftOp : BinaryOp<"shift_left", Integers>;
def ShiftRightArithmeticOp : BinaryOp<"shift_right_arithmetic", Integers>;
def ShiftRightLogicalOp : BinaryOp<"shift_right_logical", Integers>;
def SubtractOp : BinaryOp<"subtract">;
def XorOp : BinaryOp<"xor", Integers, [Commutative]>;

def ComplexOp : ElementwiseOp<"complex", false, [SameOperandsElementType]> {
  let arguments = (ins Reals:$lhs, Reals:$rhs);
  let results = (outs RankedTensorOf<[AnyComplex]>:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:`
    custom<ComplexTypes>(type($lhs), type($rhs), type($result))
  }];
}

def CompareOp : StablehloOp<"compare", [Pure]> {
  let arguments = (ins AnyRankedTensor:$lhs, AnyRankedTensor:$rhs,
                       ComparisonDirectionAttr:$comparison_direction,
                       OptionalAttr<ComparisonTypeAttr>:$compare_type);
  let results = (outs RankedTensorOf<[I1]>:$result);
  let assemblyFormat =
      Typed<"`` $comparison_direction `,` $lhs `,` $rhs (`,` `` $compare_type^)?">.format;
  let hasVerifier = 1;
}

def SelectOp : StablehloOp<"select", [Pure]> {
  let arguments = (ins RankedTensorOf<[I1]>:$pred, AnyRankedTensor:$on_true,
                       AnyRankedTensor:$on_false);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = [{
    operands attr-dict `:` custom<SelectTypes>(
        type($pred), type($on_true), type($on_false), type($result))
  }];
  let hasVerifier = 1;
}

def ClampOp : StablehloOp<"clamp", [Pure]> {
  let arguments = (ins AnyRankedTensor:$min, AnyRankedTensor:$operand,
                       AnyRankedTensor:$max);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = [{
    $min `,` $operand `,` $max attr-dict `:`
    custom<SharedType>(type($min), type($operand), type($max), type($result))
  }];
  let hasVerifier = 1;
}
