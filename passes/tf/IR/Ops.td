//===- Ops.td - The tf dialect -----------------------------*- tablegen -*-===//

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TFDialect : Dialect {
  let name = "tf";
  let cppNamespace = "::mlird::tf";
  let summary = "TensorFlow's operations";
  let description = [{
    Only ops with regions or symbols are defined. The others stay unregistered,
    which keeps their properties whatever they are. Such an op has unknown
    effects unless its row in tf-to-linalg says that it is pure.
  }];
  let dependentDialects = ["::mlird::tf::TypeDialect"];
  let hasOperationInterfaceFallback = 1;
}

class TFOp<string mnemonic, list<Trait> traits = []>
    : Op<TFDialect, mnemonic, traits>;

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

class CallerOp<string mnemonic, list<Trait> traits = []>
    : TFOp<mnemonic,
           traits # [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let results = (outs Variadic<AnyTensor>:$outputs);
}

class DirectCallOp<string mnemonic, dag properties>
    : CallerOp<mnemonic, [CallOpInterface]> {
  let arguments = !con(properties, (ins
    Variadic<AnyTensor>:$inputs,
    FlatSymbolRefAttr:$f,
    OptionalAttr<DictArrayAttr>:$arg_attrs,
    OptionalAttr<DictArrayAttr>:$res_attrs));
  let extraClassDeclaration = [{
    mlir::CallInterfaceCallable getCallableForCallee() { return getFAttr(); }
    void setCalleeFromCallable(mlir::CallInterfaceCallable callee) {
      setFAttr(llvm::cast<mlir::FlatSymbolRefAttr>(
          llvm::cast<mlir::SymbolRefAttr>(callee)));
    }
    operand_range getArgOperands() { return getInputs(); }
    mlir::MutableOperandRange getArgOperandsMutable() {
      return getInputsMutable();
    }
  }];
  let extraClassDefinition = [{
    llvm::LogicalResult
    $cppClass::verifySymbolUses(mlir::SymbolTableCollection &symbols) {
      return verifyCall(*this, symbols, getFAttr(), getInputs().getTypes(),
                        getResultTypes());
    }
  }];
}

defvar partitioning = (ins OptionalAttr<StrAttr>:$config,
                           OptionalAttr<StrAttr>:$config_proto,
                           OptionalAttr<StrAttr>:$executor_type);

def PartitionedCallOp : DirectCallOp<"PartitionedCall", partitioning> {
  let summary = "Calls a function that has no state";
}

def StatefulPartitionedCallOp
    : DirectCallOp<"StatefulPartitionedCall", partitioning> {
  let summary = "Calls a function";
}

def LegacyCallOp : DirectCallOp<"LegacyCall",
    (ins OptionalAttr<BoolAttr>:$_disable_call_shape_inference)> {
  let summary = "Calls a function that the graph used as an op";
}

//===----------------------------------------------------------------------===//
// Control flow over functions
//===----------------------------------------------------------------------===//

def IfOp : CallerOp<"If"> {
  let summary = "Calls one of two functions";
  let arguments = (ins AnyTensor:$condition, Variadic<AnyTensor>:$inputs,
                       FlatSymbolRefAttr:$then_branch,
                       FlatSymbolRefAttr:$else_branch,
                       OptionalAttr<BoolAttr>:$is_stateless);
}

def CaseOp : CallerOp<"Case"> {
  let summary = "Calls the function at an index, or the last if there is none";
  let arguments = (ins I32Tensor:$index, Variadic<AnyTensor>:$inputs,
      ConfinedAttr<FlatSymbolRefArrayAttr, [ArrayMinCount<1>]>:$branches,
      OptionalAttr<BoolAttr>:$is_stateless);
}

defvar looping = (ins Variadic<AnyTensor>:$inputs,
                      OptionalAttr<I64Attr>:$parallel_iterations,
                      OptionalAttr<BoolAttr>:$is_stateless,
                      UnitAttr:$shape_invariant);

def WhileOp : CallerOp<"While"> {
  let summary = "Calls `body` on its own results for as long as `cond` holds";
  let arguments = !con(looping,
      (ins FlatSymbolRefAttr:$cond, FlatSymbolRefAttr:$body));
}

//===----------------------------------------------------------------------===//
// Control flow over regions
//===----------------------------------------------------------------------===//

def YieldOp : TFOp<"Yield", [Pure, Terminator]> {
  let summary = "Ends a region of a tf op";
  let arguments = (ins Variadic<AnyType>:$values);
}

class RegionOp<string mnemonic, list<Trait> traits = []>
    : TFOp<mnemonic, traits # [RecursiveMemoryEffects,
                               SingleBlockImplicitTerminator<"YieldOp">]> {
  let results = (outs Variadic<AnyTensor>:$outputs);
  let hasRegionVerifier = 1;
}

def IfRegionOp : RegionOp<"IfRegion", [NoRegionArguments]> {
  let summary = "Runs one of two regions";
  let arguments = (ins AnyTensor:$condition,
                       OptionalAttr<BoolAttr>:$is_stateless,
                       OptionalAttr<StrAttr>:$_then_func_name,
                       OptionalAttr<StrAttr>:$_else_func_name);
  let regions = (region SizedRegion<1>:$then_branch,
                        SizedRegion<1>:$else_branch);
}

def CaseRegionOp : RegionOp<"CaseRegion", [NoRegionArguments]> {
  let summary = "Runs the region at an index, or the last if there is none";
  let arguments = (ins I32Tensor:$index, OptionalAttr<BoolAttr>:$is_stateless);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def WhileRegionOp : RegionOp<"WhileRegion"> {
  let summary = "Runs a region on its own results while a condition holds";
  let description = [{
    The condition region yields the condition, and after it either nothing or
    all the values that the loop carries.
  }];
  let arguments = looping;
  let regions = (region SizedRegion<1>:$cond_region,
                        SizedRegion<1>:$body_region);
}
