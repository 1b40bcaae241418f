//===- Sdy.cpp - The sdy dialect ------------------------------------------===//

#include "passes/stablehlo/IR/Sdy.h"

#include "passes/stablehlo/IR/Advice.h"
#include "passes/stablehlo/IR/AlwaysInline.h"
#include "passes/stablehlo/IR/Checks.h"
#include "passes/stablehlo/IR/Syntax.h"

using namespace mlir;
using namespace mlird;
using namespace mlird::sdy;

static constexpr stablehlo::Verbatim meshText = {"sdy", "mesh"},
                                     shardingText = {"sdy", "sharding"},
                                     shardingsText = {"sdy",
                                                      "sharding_per_value<",
                                                      ">"},
                                     axesText = {"sdy", "manual_axes"};

template <const stablehlo::Verbatim &Text>
static ParseResult parseText(OpAsmParser &parser, Attribute &attribute) {
  return Text.parse(parser, attribute);
}

template <const stablehlo::Verbatim &Text>
static void printText(OpAsmPrinter &printer, Operation *, Attribute attribute) {
  Text.print(printer, attribute);
}

static constexpr auto parseMesh = parseText<meshText>,
                      parseSharding = parseText<shardingText>,
                      parseShardings = parseText<shardingsText>,
                      parseAxes = parseText<axesText>;
static constexpr auto printMesh = printText<meshText>,
                      printSharding = printText<shardingText>,
                      printShardings = printText<shardingsText>,
                      printAxes = printText<axesText>;

/// `(%x: type) { ... }`
static ParseResult parseBody(OpAsmParser &parser, Region &body) {
  SmallVector<OpAsmParser::Argument> arguments;
  return failure(parser.parseArgumentList(arguments,
                                          AsmParser::Delimiter::Paren,
                                          /*allowType=*/true) ||
                 parser.parseRegion(body, arguments));
}

static void printBody(OpAsmPrinter &printer, Operation *, Region &body) {
  printer << '(';
  llvm::interleaveComma(body.getArguments(), printer, [&](BlockArgument value) {
    printer.printRegionArgument(value);
  });
  printer << ") ";
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

LogicalResult MeshOp::verify() { return meshText.verify(*this, getMesh()); }

LogicalResult ReshardOp::verify() {
  return shardingText.verify(*this, getSharding());
}

LogicalResult ShardingConstraintOp::verify() {
  return shardingText.verify(*this, getSharding());
}

LogicalResult ManualComputationOp::verify() {
  return failure(failed(shardingsText.verify(*this, getInShardings())) ||
                 failed(shardingsText.verify(*this, getOutShardings())) ||
                 failed(axesText.verify(*this, getManualAxes())) ||
                 failed(stablehlo::checkCount(*this, "region argument(s)",
                                              getBody().getNumArguments(),
                                              getNumOperands())));
}

#include "passes/stablehlo/IR/SdyDialect.cpp.inc"

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/Sdy.cpp.inc"

void SdyDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/Sdy.cpp.inc"
      >();
  addInterfaces<stablehlo::AlwaysInline, stablehlo::JaxAdvice>();
  allowUnknownOperations();
}

Attribute SdyDialect::parseAttribute(DialectAsmParser &parser,
                                     Type type) const {
  return stablehlo::keepAsText(*this, parser, type);
}
