//===- Syntax.cpp - Syntax that several op families share -----------------===//

#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

namespace mlird::stablehlo {

FailureOr<SmallVector<int64_t>> parseIntegers(AsmParser &parser) {
  SmallVector<int64_t> values;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return parser.parseInteger(values.emplace_back());
      }))
    return failure();
  return values;
}

void printIntegers(AsmPrinter &printer, ArrayRef<int64_t> values) {
  printer << '[';
  llvm::interleaveComma(values, printer);
  printer << ']';
}

ParseResult spreadFunctionType(OpAsmParser &parser, FunctionType type,
                               ArrayRef<Type *> types) {
  if (type.getNumInputs() + 1 != types.size() || type.getNumResults() != 1)
    return parser.emitError(parser.getNameLoc())
           << "expected the types of " << types.size() - 1
           << " operand(s) and one result, but got " << type;
  for (auto [place, input] : llvm::zip(types, type.getInputs()))
    *place = input;
  *types.back() = type.getResult(0);
  return success();
}

ParseResult parseSharedTypes(OpAsmParser &parser, ArrayRef<Type *> types) {
  Type type;
  if (parser.parseType(type))
    return failure();
  if (auto function = dyn_cast<FunctionType>(type))
    return spreadFunctionType(parser, function, types);
  for (Type *place : types)
    *place = type;
  return success();
}

ParseResult parseLeadingOperands(OpAsmParser &parser, Operands &operands) {
  while (true) {
    OpAsmParser::UnresolvedOperand operand;
    OptionalParseResult found = parser.parseOptionalOperand(operand);
    if (!found.has_value())
      return success();
    if (failed(*found) || parser.parseComma())
      return failure();
    operands.push_back(operand);
  }
}

void printLeadingOperands(OpAsmPrinter &printer, Operation *,
                          OperandRange operands) {
  if (!operands.empty())
    printer << operands << ',';
}

//===----------------------------------------------------------------------===//
// Attributes kept as text
//===----------------------------------------------------------------------===//

static bool skipOpening(AsmParser &parser) {
  return !parser.parseOptionalLess() || !parser.parseOptionalLSquare() ||
         !parser.parseOptionalLBrace() || !parser.parseOptionalLParen();
}

static bool skipClosing(AsmParser &parser) {
  return !parser.parseOptionalGreater() || !parser.parseOptionalRSquare() ||
         !parser.parseOptionalRBrace() || !parser.parseOptionalRParen();
}

static bool skipWord(AsmParser &parser) {
  std::string word;
  StringAttr symbol;
  APInt number;
  return !parser.parseOptionalComma() || !parser.parseOptionalEqual() ||
         !parser.parseOptionalColon() || !parser.parseOptionalQuestion() ||
         !parser.parseOptionalKeywordOrString(&word) ||
         !parser.parseOptionalSymbolName(symbol) ||
         parser.parseOptionalInteger(number).has_value();
}

ParseResult Verbatim::parse(AsmParser &parser, Attribute &attribute) const {
  const char *begin = parser.getCurrentLocation().getPointer();
  const char *last = begin;
  SmallVector<char> expected;
  do {
    SMLoc here = parser.getCurrentLocation();
    last = here.getPointer();
    if (skipOpening(parser))
      expected.push_back(">]})"[StringRef("<[{(").find(*last)]);
    else if (!expected.empty() && *last == expected.back() &&
             skipClosing(parser))
      expected.pop_back();
    else if (expected.empty() || !skipWord(parser))
      return parser.emitError(here)
             << "expected a well-formed " << prefix.rtrim('<');
  } while (!expected.empty());

  MLIRContext *context = parser.getContext();
  attribute = OpaqueAttr::get(
      StringAttr::get(context, dialect),
      (prefix + StringRef(begin, last + 1 - begin) + suffix).str(),
      NoneType::get(context));
  return success();
}

void Verbatim::print(AsmPrinter &printer, Attribute attribute) const {
  printer << cast<OpaqueAttr>(attribute)
                 .getAttrData()
                 .drop_front(prefix.size())
                 .drop_back(suffix.size());
}

LogicalResult Verbatim::verify(Operation *op, Attribute attribute) const {
  if (!attribute)
    return success();
  if (auto opaque = dyn_cast<OpaqueAttr>(attribute)) {
    StringRef text = opaque.getAttrData();
    if (opaque.getDialectNamespace() == dialect && text.consume_front(prefix) &&
        text.consume_back(suffix) && text.ltrim().find_first_of("<[{") == 0)
      return success();
  }
  return op->emitOpError() << "expects a #" << dialect << '.'
                           << prefix.rtrim('<') << ", but got " << attribute;
}

Attribute keepAsText(const Dialect &dialect, DialectAsmParser &parser,
                     Type type) {
  MLIRContext *context = parser.getContext();
  return OpaqueAttr::get(StringAttr::get(context, dialect.getNamespace()),
                         parser.getFullSymbolSpec(),
                         type ? type : NoneType::get(context));
}

} // namespace mlird::stablehlo
