//===- Dialect.td - The stablehlo dialect ------------------*- tablegen -*-===//

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def StablehloDialect : Dialect {
  let name = "stablehlo";
  let cppNamespace = "::mlird::stablehlo";
  let summary = "StableHLO, as JAX writes it";
  let description = [{
    Only ops with custom syntax, regions or symbols are defined. The others stay
    unregistered, which keeps their properties whatever they are. Attributes and
    types that no pass reads are kept as text.
  }];
  let hasConstantMaterializer = 1;
  let hasOperationInterfaceFallback = 1;
  let useDefaultAttributePrinterParser = 0;
  let useDefaultTypePrinterParser = 0;
  let extraClassDeclaration = [{
    mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                   mlir::Type type) const override;
    void printAttribute(mlir::Attribute attribute,
                        mlir::DialectAsmPrinter &printer) const override;
    mlir::Type parseType(mlir::DialectAsmParser &parser) const override;
    void printType(mlir::Type type,
                   mlir::DialectAsmPrinter &printer) const override;

  private:
    // Each is defined in its family's file.
    void addAttributesAndTypes();
    void addControlOps();
    void addElementwiseOps();
    void addNumericOps();
    void addRegionOps();
    void addShapeOps();

  public:
  }];
}

class StablehloOp<string mnemonic, list<Trait> traits = []>
    : Op<StablehloDialect, mnemonic, traits>;

/// Gives `syntax` the ending that most ops have.
class Typed<string syntax> {
  string format = syntax # " attr-dict `:` functional-type(operands, results)";
}

def Token : TypeDef<StablehloDialect, "Token"> {
  let mnemonic = "token";
  let summary = "token";
}

//===----------------------------------------------------------------------===//
// Enumerations
//===----------------------------------------------------------------------===//

class Names<string name, list<string> cases>
    : I32EnumAttr<name, name, !foreach(i, !range(cases),
                                       I32EnumAttrCase<cases[i], i>)> {
  let cppNamespace = "::mlird::stablehlo";
  let genSpecializedAttr = 0;
}

def ComparisonDirection
    : Names<"ComparisonDirection", ["EQ", "NE", "GE", "GT", "LE", "LT"]>;
def ComparisonType : Names<"ComparisonType",
    ["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"]>;
def FftType : Names<"FftType", ["FFT", "IFFT", "RFFT", "IRFFT"]>;
def Precision : Names<"Precision", ["DEFAULT", "HIGH", "HIGHEST"]>;
def RngAlgorithm : Names<"RngAlgorithm", ["DEFAULT", "THREE_FRY", "PHILOX"]>;
def RngDistribution : Names<"RngDistribution", ["UNIFORM", "NORMAL"]>;

def ComparisonDirectionAttr
    : EnumAttr<StablehloDialect, ComparisonDirection, "comparison_direction">;
def ComparisonTypeAttr
    : EnumAttr<StablehloDialect, ComparisonType, "comparison_type">;
def FftTypeAttr : EnumAttr<StablehloDialect, FftType, "fft_type">;
def PrecisionAttr : EnumAttr<StablehloDialect, Precision, "precision">;
def RngAlgorithmAttr
    : EnumAttr<StablehloDialect, RngAlgorithm, "rng_algorithm">;
def RngDistributionAttr
    : EnumAttr<StablehloDialect, RngDistribution, "rng_distribution">;

//===----------------------------------------------------------------------===//
// Records
//===----------------------------------------------------------------------===//

class RecordAttr<string name, string keyword>
    : AttrDef<StablehloDialect, name> {
  let mnemonic = keyword;
  // Unlike `struct(params)`, StableHLO lets a comma follow the last field.
  let hasCustomAssemblyFormat = 1;
}

def Axes : ArrayRefParameter<"int64_t">;

def ChannelHandle : AttrDef<StablehloDialect, "ChannelHandle"> {
  let mnemonic = "channel_handle";
  let parameters = (ins "int64_t":$handle, "int64_t":$type);
  let assemblyFormat = "`<` struct(params) `>`";
}

def DotDimensionNumbers : RecordAttr<"DotDimensionNumbers", "dot"> {
  let parameters = (ins
    Axes:$lhs_batching_dimensions, Axes:$rhs_batching_dimensions,
    Axes:$lhs_contracting_dimensions, Axes:$rhs_contracting_dimensions);
}

def GatherDimensionNumbers : RecordAttr<"GatherDimensionNumbers", "gather"> {
  let parameters = (ins
    Axes:$offset_dims, Axes:$collapsed_slice_dims, Axes:$operand_batching_dims,
    Axes:$start_indices_batching_dims, Axes:$start_index_map,
    "int64_t":$index_vector_dim);
}

def ScatterDimensionNumbers : RecordAttr<"ScatterDimensionNumbers", "scatter"> {
  let parameters = (ins
    Axes:$update_window_dims, Axes:$inserted_window_dims,
    Axes:$input_batching_dims, Axes:$scatter_indices_batching_dims,
    Axes:$scatter_dims_to_operand_dims, "int64_t":$index_vector_dim);
}

def ConvDimensionNumbers : AttrDef<StablehloDialect, "ConvDimensionNumbers"> {
  let mnemonic = "conv";
  let description = [{
    Written `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, or as `raw` and its
    fields. The parser sees to it that each of the three layouts is a
    permutation, all of one length.
  }];
  let parameters = (ins
    "int64_t":$input_batch_dimension, "int64_t":$input_feature_dimension,
    Axes:$input_spatial_dimensions,
    "int64_t":$kernel_input_feature_dimension,
    "int64_t":$kernel_output_feature_dimension,
    Axes:$kernel_spatial_dimensions,
    "int64_t":$output_batch_dimension, "int64_t":$output_feature_dimension,
    Axes:$output_spatial_dimensions);
  let hasCustomAssemblyFormat = 1;
}
