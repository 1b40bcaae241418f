//===- DimensionNumbers.cpp - The syntax of dimension numbers -------------===//

#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace mlird::stablehlo;

//===----------------------------------------------------------------------===//
// Records
//===----------------------------------------------------------------------===//

namespace {
struct Field {
  enum Kind { List, Number };

  StringLiteral name;
  Kind kind = List;
};
} // namespace

/// A list for each field. That of a number has one element.
using FieldValues = SmallVector<SmallVector<int64_t>, 0>;

/// `name = [1, 2], name = 3>`, in any order. What is left out is empty or 0.
static ParseResult parseFields(AsmParser &parser, ArrayRef<Field> fields,
                               FieldValues &values) {
  for (const Field &field : fields)
    values.emplace_back(field.kind == Field::Number ? 1 : 0);
  SmallVector<StringRef> seen;
  do {
    if (succeeded(parser.parseOptionalGreater()))
      return success();
    SMLoc start = parser.getCurrentLocation();
    StringRef name;
    if (parser.parseKeyword(&name) || parser.parseEqual())
      return failure();
    const Field *field = llvm::find_if(
        fields, [&](const Field &known) { return known.name == name; });
    if (field == fields.end() || llvm::is_contained(seen, name))
      return parser.emitError(start)
             << "the field '" << name << "' is unknown or repeats";
    seen.push_back(name);
    SmallVector<int64_t> &value = values[field - fields.begin()];
    if (field->kind == Field::Number) {
      if (parser.parseInteger(value.front()))
        return failure();
      continue;
    }
    FailureOr<SmallVector<int64_t>> list = parseIntegers(parser);
    if (failed(list))
      return failure();
    value = std::move(*list);
  } while (succeeded(parser.parseOptionalComma()));
  return parser.parseGreater();
}

static void printFields(AsmPrinter &printer, ArrayRef<Field> fields,
                        ArrayRef<ArrayRef<int64_t>> values) {
  llvm::ListSeparator comma;
  printer << '<';
  for (auto [field, value] : llvm::zip_equal(fields, values)) {
    if (field.kind == Field::Number ? value.front() == 0 : value.empty())
      continue;
    printer << StringRef(comma) << field.name << " = ";
    if (field.kind == Field::Number)
      printer << value.front();
    else
      printIntegers(printer, value);
  }
  printer << '>';
}

static constexpr Field dotFields[] = {{"lhs_batching_dimensions"},
                                      {"rhs_batching_dimensions"},
                                      {"lhs_contracting_dimensions"},
                                      {"rhs_contracting_dimensions"}};

Attribute DotDimensionNumbersAttr::parse(AsmParser &parser, Type) {
  FieldValues values;
  if (parser.parseLess() || parseFields(parser, dotFields, values))
    return {};
  return get(parser.getContext(), values[0], values[1], values[2], values[3]);
}

void DotDimensionNumbersAttr::print(AsmPrinter &printer) const {
  printFields(printer, dotFields,
              {getLhsBatchingDimensions(), getRhsBatchingDimensions(),
               getLhsContractingDimensions(), getRhsContractingDimensions()});
}

static constexpr Field gatherFields[] = {
    {"offset_dims"},           {"collapsed_slice_dims"},
    {"operand_batching_dims"}, {"start_indices_batching_dims"},
    {"start_index_map"},       {"index_vector_dim", Field::Number}};

Attribute GatherDimensionNumbersAttr::parse(AsmParser &parser, Type) {
  FieldValues values;
  if (parser.parseLess() || parseFields(parser, gatherFields, values))
    return {};
  return get(parser.getContext(), values[0], values[1], values[2], values[3],
             values[4], values[5].front());
}

void GatherDimensionNumbersAttr::print(AsmPrinter &printer) const {
  printFields(printer, gatherFields,
              {getOffsetDims(), getCollapsedSliceDims(),
               getOperandBatchingDims(), getStartIndicesBatchingDims(),
               getStartIndexMap(), getIndexVectorDim()});
}

static constexpr Field scatterFields[] = {
    {"update_window_dims"},           {"inserted_window_dims"},
    {"input_batching_dims"},          {"scatter_indices_batching_dims"},
    {"scatter_dims_to_operand_dims"}, {"index_vector_dim", Field::Number}};

Attribute ScatterDimensionNumbersAttr::parse(AsmParser &parser, Type) {
  FieldValues values;
  if (parser.parseLess() || parseFields(parser, scatterFields, values))
    return {};
  return get(parser.getContext(), values[0], values[1], values[2], values[3],
             values[4], values[5].front());
}

void ScatterDimensionNumbersAttr::print(AsmPrinter &printer) const {
  printFields(printer, scatterFields,
              {getUpdateWindowDims(), getInsertedWindowDims(),
               getInputBatchingDims(), getScatterIndicesBatchingDims(),
               getScatterDimsToOperandDims(), getIndexVectorDim()});
}

//===----------------------------------------------------------------------===//
// A convolution's layouts
//===----------------------------------------------------------------------===//

/// Gives the positions of the two `letters`, and then of 0, 1 and so on.
static FailureOr<SmallVector<int64_t>> parseLayout(AsmParser &parser,
                                                   StringRef letters) {
  SMLoc start = parser.getCurrentLocation();
  SmallVector<size_t> roles;
  auto parseRole = [&]() -> ParseResult {
    StringRef letter;
    if (succeeded(parser.parseOptionalKeyword(&letter))) {
      roles.push_back(letter.size() == 1 ? letters.find(letter)
                                         : StringRef::npos);
      return success();
    }
    uint32_t spatial = 0;
    ParseResult parsed = parser.parseInteger(spatial);
    roles.push_back(letters.size() + spatial);
    return parsed;
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseRole))
    return failure();

  SmallVector<int64_t> positions(std::max(roles.size(), letters.size()), -1);
  for (auto [position, role] : llvm::enumerate(roles))
    if (role < positions.size())
      positions[role] = position;
  if (llvm::is_contained(positions, -1))
    return parser.emitError(start)
           << "expected " << letters.take_front() << ", " << letters.take_back()
           << " and the spatial dimensions from 0 up, once each";
  return positions;
}

static void printLayout(AsmPrinter &printer, StringRef letters, int64_t first,
                        int64_t second, ArrayRef<int64_t> spatial) {
  printer << '[';
  llvm::interleaveComma(
      llvm::seq<int64_t>(spatial.size() + 2), printer, [&](int64_t position) {
        if (position == first || position == second)
          printer << letters[position == second];
        else
          printer << llvm::find(spatial, position) - spatial.begin();
      });
  printer << ']';
}

ParseResult mlird::stablehlo::parseLayouts(AsmParser &parser,
                                           ConvDimensionNumbersAttr &layouts) {
  SMLoc start = parser.getCurrentLocation();
  FailureOr<SmallVector<int64_t>> input, kernel, output;
  if (failed(input = parseLayout(parser, "bf")) || parser.parseKeyword("x") ||
      failed(kernel = parseLayout(parser, "io")) || parser.parseArrow() ||
      failed(output = parseLayout(parser, "bf")))
    return failure();
  ArrayRef<int64_t> i = *input, k = *kernel, o = *output;
  if (i.size() != k.size() || i.size() != o.size())
    return parser.emitError(start, "the three layouts differ in length");
  layouts = ConvDimensionNumbersAttr::get(
      parser.getContext(), i[0], i[1], i.drop_front(2), k[0], k[1],
      k.drop_front(2), o[0], o[1], o.drop_front(2));
  return success();
}

void mlird::stablehlo::printLayouts(AsmPrinter &printer, Operation *,
                                    ConvDimensionNumbersAttr layouts) {
  printLayout(printer, "bf", layouts.getInputBatchDimension(),
              layouts.getInputFeatureDimension(),
              layouts.getInputSpatialDimensions());
  printer << 'x';
  printLayout(printer, "io", layouts.getKernelInputFeatureDimension(),
              layouts.getKernelOutputFeatureDimension(),
              layouts.getKernelSpatialDimensions());
  printer << "->";
  printLayout(printer, "bf", layouts.getOutputBatchDimension(),
              layouts.getOutputFeatureDimension(),
              layouts.getOutputSpatialDimensions());
}

static constexpr Field convFields[] = {
    {"input_batch_dimension", Field::Number},
    {"input_feature_dimension", Field::Number},
    {"input_spatial_dimensions"},
    {"kernel_input_feature_dimension", Field::Number},
    {"kernel_output_feature_dimension", Field::Number},
    {"kernel_spatial_dimensions"},
    {"output_batch_dimension", Field::Number},
    {"output_feature_dimension", Field::Number},
    {"output_spatial_dimensions"}};

/// What follows `raw`, to the closing bracket.
static Attribute parseRawLayouts(AsmParser &parser) {
  SMLoc start = parser.getCurrentLocation();
  FieldValues values;
  if (parseFields(parser, convFields, values))
    return {};
  int64_t rank = std::ssize(values[2]) + 2;
  for (size_t first : {0, 3, 6}) {
    auto axes = llvm::to_vector(llvm::concat<int64_t>(
        values[first], values[first + 1], values[first + 2]));
    llvm::sort(axes);
    if (!llvm::equal(axes, llvm::seq(rank))) {
      parser.emitError(start)
          << "expected each layout to name the dimensions from 0 to "
          << rank - 1 << ", once each";
      return {};
    }
  }
  return ConvDimensionNumbersAttr::get(
      parser.getContext(), values[0].front(), values[1].front(), values[2],
      values[3].front(), values[4].front(), values[5], values[6].front(),
      values[7].front(), values[8]);
}

Attribute ConvDimensionNumbersAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  if (succeeded(parser.parseOptionalKeyword("raw")))
    return parseRawLayouts(parser);
  ConvDimensionNumbersAttr layouts;
  if (parseLayouts(parser, layouts) || parser.parseGreater())
    return {};
  return layouts;
}

void ConvDimensionNumbersAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printLayouts(printer, nullptr, *this);
  printer << '>';
}
