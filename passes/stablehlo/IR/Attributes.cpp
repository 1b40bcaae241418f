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

/// `bounds<4, ?>` is also written `type_extensions<bounds = [4, ?]>`. Types are
/// compared by this text, so it gets one spelling.
static Attribute parseBounds(AsmParser &parser, bool isLongForm) {
  SmallVector<std::string> bounds;
  auto parseBound = [&]() -> ParseResult {
    if (succeeded(parser.parseOptionalQuestion())) {
      bounds.push_back("?");
      return success();
    }
    int64_t bound = 0;
    ParseResult parsed = parser.parseInteger(bound);
    bounds.push_back(std::to_string(bound));
    return parsed;
  };
  using Delimiter = AsmParser::Delimiter;
  if (isLongForm
          ? parser.parseLess() || parser.parseKeyword("bounds") ||
                parser.parseEqual() ||
                parser.parseCommaSeparatedList(Delimiter::Square, parseBound) ||
                parser.parseGreater()
          : failed(parser.parseCommaSeparatedList(Delimiter::LessGreater,
                                                  parseBound)))
    return {};
  Builder &builder = parser.getBuilder();
  return OpaqueAttr::get(
      builder.getStringAttr(StablehloDialect::getDialectNamespace()),
      "bounds<" + llvm::join(bounds, ", ") + ">", builder.getNoneType());
}

Attribute StablehloDialect::parseAttribute(DialectAsmParser &parser,
                                           Type type) const {
  StringRef mnemonic;
  Attribute attribute;
  if (generatedAttributeParser(parser, &mnemonic, type, attribute).has_value())
    return attribute;
  if (mnemonic == "bounds" || mnemonic == "type_extensions")
    return parseBounds(parser, /*isLongForm=*/mnemonic != "bounds");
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
