//===- Chlo.td - The chlo dialect --------------------------*- tablegen -*-===//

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
