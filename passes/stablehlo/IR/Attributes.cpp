//===- Attributes.cpp - StableHLO's attributes and types ------------------===//

#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlird::stablehlo;

#include "passes/stablehlo/IR/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "passes/stablehlo/IR/Attributes.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/stablehlo/IR/Types.cpp.inc"

void StablehloDialect::addAttributesAndTypes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "passes/stablehlo/IR/Attributes.cpp.inc"
      >();
  addTypes<TokenType>();
}

Attribute StablehloDialect::parseAttribute(DialectAsmParser &parser,
                                           Type type) const {
  StringRef mnemonic;
  Attribute attribute;
  if (generatedAttributeParser(parser, &mnemonic, type, attribute).has_value())
    return attribute;
  return keepAsText(*this, parser, type);
}

void StablehloDialect::printAttribute(Attribute attribute,
                                      DialectAsmPrinter &printer) const {
  (void)generatedAttributePrinter(attribute, printer);
}

Type StablehloDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic;
  Type type;
  if (generatedTypeParser(parser, &mnemonic, type).has_value())
    return type;
  return OpaqueType::get(StringAttr::get(getContext(), getNamespace()),
                         parser.getFullSymbolSpec());
}

void StablehloDialect::printType(Type type, DialectAsmPrinter &printer) const {
  (void)generatedTypePrinter(type, printer);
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

Attribute ConvDimensionNumbersAttr::parse(AsmParser &parser, Type) {
  ConvDimensionNumbersAttr layouts;
  if (parser.parseLess() || parseLayouts(parser, layouts) ||
      parser.parseGreater())
    return {};
  return layouts;
}

void ConvDimensionNumbersAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printLayouts(printer, nullptr, *this);
  printer << '>';
}
