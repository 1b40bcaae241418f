//===- Types.td - The tf_type dialect ----------------------*- tablegen -*-===//

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/DialectBase.td"

def TypeDialect : Dialect {
  let name = "tf_type";
  let cppNamespace = "::mlird::tf";
  let summary = "TensorFlow's types and attributes";
  let description = [{
    Only the types and attributes that a pass looks into are defined. The
    others, such as `!tf_type.string`, are kept as opaque text.
  }];
  let extraClassDeclaration = [{
    mlir::Type parseType(mlir::DialectAsmParser &parser) const override;
    void printType(mlir::Type type,
                   mlir::DialectAsmPrinter &printer) const override;
    mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                   mlir::Type type) const override;
    void printAttribute(mlir::Attribute attribute,
                        mlir::DialectAsmPrinter &printer) const override;
  }];
}

class TypeWithSubtypes<string name, string keyword> : TypeDef<TypeDialect, name> {
  let mnemonic = keyword;
  let parameters = (ins
    OptionalArrayRefParameter<"::mlir::TensorType">:$subtypes);
  let assemblyFormat = "(`<` $subtypes^ `>`)?";
}

def ResourceType : TypeWithSubtypes<"Resource", "resource"> {
  let summary = "A handle to a variable, a table or other state";
}

def VariantType : TypeWithSubtypes<"Variant", "variant"> {
  let summary = "A value that holds tensors, such as a tensor list";
}

def ShapeAttr : AttrDef<TypeDialect, "Shape"> {
  let mnemonic = "shape";
  let summary = "A shape, whose rank or extents may be unknown";
  let parameters = (ins ArrayRefParameter<"int64_t">:$extents, "bool":$ranked);
  let hasCustomAssemblyFormat = 1;
}

def FuncAttr : AttrDef<TypeDialect, "Func"> {
  let mnemonic = "func";
  let summary = "A function, with the attributes that instantiate it";
  let parameters = (ins "::mlir::Attribute":$callee,
                        "::mlir::DictionaryAttr":$attributes);
  let assemblyFormat = "`<` $callee `,` $attributes `>`";
}
