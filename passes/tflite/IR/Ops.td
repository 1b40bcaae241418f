//===- Ops.td - The tfl dialect ----------------------------*- tablegen -*-===//

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TFLDialect : Dialect {
  let name = "tfl";
  let cppNamespace = "::mlird::tflite";
  let summary = "TensorFlow Lite's operations";
  let description = [{
    Only ops with regions are defined. The others stay unregistered, which keeps
    their properties whatever they are, so nothing verifies them: a pass checks
    what it relies on. Attributes and types are kept as text.
  }];
  let dependentDialects = ["::mlir::quant::QuantDialect"];
  let hasOperationInterfaceFallback = 1;
  let extraClassDeclaration = [{
    mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                   mlir::Type type) const override;
    mlir::Type parseType(mlir::DialectAsmParser &parser) const override;
    std::optional<ParseOpHook>
    getParseOperationHook(llvm::StringRef name) const override;
    llvm::unique_function<void(mlir::Operation *, mlir::OpAsmPrinter &)>
    getOperationPrinter(mlir::Operation *op) const override;
  }];
}

def YieldOp : Op<TFLDialect, "yield", [Pure, Terminator]> {
  let summary = "Ends a region of a tfl op";
  let arguments = (ins Variadic<AnyType>:$values);
}

class RegionOp<string mnemonic, list<Trait> traits = [RecursiveMemoryEffects]>
    : Op<TFLDialect, mnemonic, traits> {
  let results = (outs Variadic<AnyType>:$outputs);
  let hasRegionVerifier = 1;
}

def IfOp : RegionOp<"if", [RecursiveMemoryEffects, NoRegionArguments]> {
  let summary = "Runs one of two regions";
  let arguments = (ins TensorOf<[I1]>:$condition);
  let regions = (region SizedRegion<1>:$then_region,
                        MaxSizedRegion<1>:$else_region);
}

def WhileOp : RegionOp<"while"> {
  let summary = "Runs a region on its own results while a condition holds";
  let arguments = (ins Variadic<AnyTensor>:$inputs,
                       OptionalAttr<BoolAttr>:$is_stateless);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$body);
}

def ControlNodeOp : RegionOp<"control_node", []> {
  let summary = "Orders an op after others. The last result is its own token";
  let arguments = (ins Variadic<AnyType>:$controls);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}
