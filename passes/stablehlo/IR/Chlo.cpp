//===- Chlo.cpp - The chlo dialect ----------------------------------------===//

#include "passes/stablehlo/IR/Chlo.h"

#include "passes/stablehlo/IR/Advice.h"
#include "passes/stablehlo/IR/AlwaysInline.h"
#include "passes/stablehlo/IR/Syntax.h"

using namespace mlir;
using namespace mlird::chlo;

#include "passes/stablehlo/IR/ChloDialect.cpp.inc"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/Chlo.cpp.inc"

void ChloDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/Chlo.cpp.inc"
      >();
  addInterfaces<stablehlo::AlwaysInline, stablehlo::JaxAdvice>();
  allowUnknownOperations();
}

Attribute ChloDialect::parseAttribute(DialectAsmParser &parser,
                                      Type type) const {
  return stablehlo::keepAsText(*this, parser, type);
}

/// `(%x) inits (%zero) dimension=0 attributes {...} {...} : (...) -> ...`
ParseResult ScanOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands, initial;
  IntegerAttr dimension;
  FunctionType type;
  if (parser.parseOperandList(operands, AsmParser::Delimiter::Paren) ||
      parser.parseKeyword("inits") ||
      parser.parseOperandList(initial, AsmParser::Delimiter::Paren) ||
      parser.parseKeyword("dimension") || parser.parseEqual() ||
      parser.parseAttribute(dimension, parser.getBuilder().getI64Type(),
                            "dimension", state.attributes) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseRegion(*state.addRegion()) || parser.parseColonType(type))
    return failure();

  int32_t carries = initial.size();
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.operandSegmentSizes = {int32_t(operands.size()), carries};
  properties.resultSegmentSizes = {int32_t(type.getNumResults()) - carries,
                                   carries};
  operands.append(initial);
  state.addTypes(type.getResults());
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(),
                                state.operands);
}

void ScanOp::print(OpAsmPrinter &printer) {
  printer << '(' << getInputs() << ") inits (" << getInits()
          << ") dimension=" << getDimensionAttr().getInt();
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(),
      {"dimension", "operandSegmentSizes", "resultSegmentSizes"});
  printer << ' ';
  printer.printRegion(getBody());
  printer << " : ";
  printer.printFunctionalType(*this);
}
