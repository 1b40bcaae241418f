//===- Chlo.td - The chlo dialect --------------------------*- tablegen -*-===//

include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def ChloDialect : Dialect {
  let name = "chlo";
  let cppNamespace = "::mlird::chlo";
  let summary = "The ops that JAX emits beside StableHLO's";
  let description = [{
    Other ops stay unregistered, and attributes are kept as text.
  }];
  let extraClassDeclaration = [{
    mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                   mlir::Type type) const override;
  }];
}

class UnaryOp<string mnemonic,
              list<Trait> traits = [SameOperandsAndResultElementType]>
    : Op<ChloDialect, mnemonic, traits # [Pure, SameOperandsAndResultShape]> {
  let arguments = (ins AnyTensor:$operand);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "$operand attr-dict `:` type($operand) `->` type($result)";
}

def AcosOp : UnaryOp<"acos">;
def AcoshOp : UnaryOp<"acosh">;
def AsinOp : UnaryOp<"asin">;
def AsinhOp : UnaryOp<"asinh">;
def AtanOp : UnaryOp<"atan">;
def AtanhOp : UnaryOp<"atanh">;
def BesselI1eOp : UnaryOp<"bessel_i1e">;
def ConjOp : UnaryOp<"conj">;
def CoshOp : UnaryOp<"cosh">;
def DigammaOp : UnaryOp<"digamma">;
def ErfInvOp : UnaryOp<"erf_inv">;
def ErfOp : UnaryOp<"erf">;
def ErfcOp : UnaryOp<"erfc">;
def IsInfOp : UnaryOp<"is_inf", []>;
def IsNegInfOp : UnaryOp<"is_neg_inf", []>;
def IsPosInfOp : UnaryOp<"is_pos_inf", []>;
def LgammaOp : UnaryOp<"lgamma">;
def SinhOp : UnaryOp<"sinh">;
def SquareOp : UnaryOp<"square">;
def TanOp : UnaryOp<"tan">;

class BinaryOp<string mnemonic> : Op<ChloDialect, mnemonic,
    [Pure, SameOperandsAndResultElementType, SameOperandsAndResultShape]> {
  let arguments = (ins AnyTensor:$lhs, AnyTensor:$rhs);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)
  }];
}

def MulhiOp : BinaryOp<"mulhi">;
def NextAfterOp : BinaryOp<"next_after">;
def PolygammaOp : BinaryOp<"polygamma">;
def ZetaOp : BinaryOp<"zeta">;

/// The lowering checks the shapes and the attributes of these.
class BroadcastOp<string mnemonic, dag more = (ins)>
    : Op<ChloDialect, "broadcast_" # mnemonic, [Pure]> {
  let arguments = !con((ins AnyTensor:$lhs, AnyTensor:$rhs,
                            OptionalAttr<AnyAttr>:$broadcast_dimensions), more);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs attr-dict `:` functional-type(operands, results)
  }];
}

def BroadcastAddOp : BroadcastOp<"add">;
def BroadcastAndOp : BroadcastOp<"and">;
def BroadcastAtan2Op : BroadcastOp<"atan2">;
def BroadcastComplexOp : BroadcastOp<"complex">;
def BroadcastDivideOp : BroadcastOp<"divide">;
def BroadcastMaximumOp : BroadcastOp<"maximum">;
def BroadcastMinimumOp : BroadcastOp<"minimum">;
def BroadcastMultiplyOp : BroadcastOp<"multiply">;
def BroadcastNextAfterOp : BroadcastOp<"next_after">;
def BroadcastOrOp : BroadcastOp<"or">;
def BroadcastPolygammaOp : BroadcastOp<"polygamma">;
def BroadcastPowerOp : BroadcastOp<"power">;
def BroadcastRemainderOp : BroadcastOp<"remainder">;
def BroadcastShiftLeftOp : BroadcastOp<"shift_left">;
def BroadcastShiftRightArithmeticOp : BroadcastOp<"shift_right_arithmetic">;
def BroadcastShiftRightLogicalOp : BroadcastOp<"shift_right_logical">;
def BroadcastSubtractOp : BroadcastOp<"subtract">;
def BroadcastXorOp : BroadcastOp<"xor">;
def BroadcastZetaOp : BroadcastOp<"zeta">;

def BroadcastCompareOp : BroadcastOp<"compare",
    (ins AnyAttr:$comparison_direction, OptionalAttr<AnyAttr>:$compare_type)>;

def BroadcastSelectOp : Op<ChloDialect, "broadcast_select", [Pure]> {
  let arguments = (ins AnyTensor:$pred, AnyTensor:$on_true,
                       AnyTensor:$on_false);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    $pred `,` $on_true `,` $on_false attr-dict
    `:` functional-type(operands, results)
  }];
}

def ConstantOp : Op<ChloDialect, "constant",
                    [Pure, AllTypesMatch<["value", "output"]>]> {
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyStaticShapeTensor:$output);
  let assemblyFormat = "attr-dict $value";
}

def TopKOp : Op<ChloDialect, "top_k", [Pure]> {
  let arguments = (ins AnyTensor:$operand,
                       ConfinedAttr<I64Attr, [IntNonNegative]>:$k,
                       OptionalAttr<BoolAttr>:$is_stable);
  let results = (outs AnyTensor:$values, AnyTensor:$indices);
  let assemblyFormat = [{
    `(` $operand `,` `k` `=` $k (`,` `is_stable` `=` $is_stable^)? `)` attr-dict
    `:` type($operand) `->` `(` type($values) `,` type($indices) `)`
  }];
}

def ScanOp : Op<ChloDialect, "scan", [AttrSizedOperandSegments,
    AttrSizedResultSegments, IsolatedFromAbove, RecursiveMemoryEffects]> {
  let arguments = (ins Variadic<AnyTensor>:$inputs, Variadic<AnyTensor>:$inits,
                       I64Attr:$dimension, OptionalAttr<I64Attr>:$scan_dim_size,
                       OptionalAttr<BoolAttr>:$is_reverse,
                       OptionalAttr<BoolAttr>:$is_associative);
  let results = (outs Variadic<AnyTensor>:$outputs,
                      Variadic<AnyTensor>:$carries);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}
