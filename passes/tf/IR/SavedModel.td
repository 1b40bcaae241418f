//===- SavedModel.td - The tf_saved_model dialect ----------*- tablegen -*-===//

include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def SavedModelDialect : Dialect {
  let name = "tf_saved_model";
  let cppNamespace = "::mlird::tf";
  let summary = "The state and the entry points of a SavedModel";
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
}

// These ops are not symbols to MLIR's passes, as they are not in TensorFlow:
// they are found by `sym_name`, and have no visibility.
class SavedModelOp<string mnemonic, list<Trait> traits = []>
    : Op<SavedModelDialect, mnemonic,
         traits # [HasParent<"::mlir::ModuleOp">]>;

def GlobalTensorOp : SavedModelOp<"global_tensor"> {
  let summary = "A variable or a captured constant, with its saved value";
  let description = [{
    A function gets a handle to it through an argument that has the attribute
    `tf_saved_model.bound_input`. The type may be less precise than the value's,
    for a variable that changes its shape.
  }];
  let arguments = (ins StrAttr:$sym_name,
                       OptionalAttr<TypedAttrInterface>:$value,
                       TypeAttrOf<AnyTensor>:$type,
                       UnitAttr:$is_mutable);
  let hasVerifier = 1;
}

def SessionInitializerOp : SavedModelOp<"session_initializer",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Names the functions that run once, before any other";
  let arguments = (ins FlatSymbolRefArrayAttr:$initializers);
}

def AssetOp : SavedModelOp<"asset"> {
  let summary = "A file that was saved with the model";
  let arguments = (ins StrAttr:$sym_name, StrAttr:$filename);
}
