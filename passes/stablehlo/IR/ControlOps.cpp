//===- ControlOps.cpp - Control flow, calls, tuples and tokens ------------===//

#include "passes/stablehlo/IR/ControlOps.h"

#include "passes/stablehlo/IR/Checks.h"
#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlird::stablehlo;

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

static LogicalResult checkRegion(Region &region, StringRef name,
                                 size_t argumentCount, TypeRange results) {
  Operation *op = region.getParentOp();
  FailureOr<TypeRange> returned = getReturnedTypes(region, argumentCount);
  return failure(
      failed(returned) ||

      failed(checkTypes(op, "the results of " + name, *returned, results)));
}

static LogicalResult verifyBranches(Operation *op) {
  if (op->getNumRegions() == 0)
    return op->emitOpError("has no branches");
  return success(llvm::all_of(op->getRegions(), [&](Region &branch) {
    return succeeded(
        checkRegion(branch, "each branch", 0, op->getResultTypes()));
  }));
}

LogicalResult IfOp::verifyRegions() { return verifyBranches(*this); }
LogicalResult CaseOp::verifyRegions() { return verifyBranches(*this); }

LogicalResult WhileOp::verifyRegions() {
  TypeRange state = getOperandTypes();
  Type flag = RankedTensorType::get({}, IntegerType::get(getContext(), 1));
  // The syntax spells these types once.
  if (!llvm::equal(state, getResultTypes()) ||
      !llvm::equal(state, getCond().getArgumentTypes()) ||
      !llvm::equal(state, getBody().getArgumentTypes()))
    return emitOpError("expects its results and the arguments of its regions "
                       "to have its operands' types");
  return failure(
      failed(checkRegion(getCond(), "its condition", state.size(), flag)) ||
      failed(checkRegion(getBody(), "its body", state.size(), state)));
}

/// Both regions get the same names, which the syntax relies on.
void WhileOp::getAsmBlockArgumentNames(Region &region,
                                       OpAsmSetValueNameFn setName) {
  for (BlockArgument argument : region.getArguments())
    setName(argument, "iterArg");
}

/// `(%iterArg = %x) : type cond { ... } do { ... }`
ParseResult WhileOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  if (parser.parseAssignmentList(arguments, operands) ||
      parser.parseOptionalColonTypeList(state.types) ||
      parser.resolveOperands(operands, state.types, parser.getNameLoc(),
                             state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip(arguments, state.types))
    argument.type = type;
  return failure(parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.parseKeyword("cond") ||
                 parser.parseRegion(*state.addRegion(), arguments) ||
                 parser.parseKeyword("do") ||
                 parser.parseRegion(*state.addRegion(), arguments));
}

void WhileOp::print(OpAsmPrinter &printer) {
  printer << '(';
  llvm::interleaveComma(llvm::zip(getBody().getArguments(), getOperands()),
                        printer, [&](auto pair) {
                          printer << std::get<0>(pair) << " = "
                                  << std::get<1>(pair);
                        });
  printer << ')';
  if (getNumOperands())
    printer << " : " << getOperandTypes();
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs());
  printer.printNewline();
  printer << "cond ";
  printer.printRegion(getCond(), /*printEntryBlockArgs=*/false);
  printer << " do ";
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

LogicalResult OptimizationBarrierOp::verify() {
  if (!llvm::equal(getOperandTypes(), getResultTypes()))
    return emitOpError("expects its results to have its operands' types");
  return success();
}

static ParseResult parsePairedTypes(OpAsmParser &parser,
                                    SmallVectorImpl<Type> &operands,
                                    SmallVectorImpl<Type> &results) {
  if (parser.parseTypeList(operands))
    return failure();
  results = operands;
  return success();
}

static void printPairedTypes(OpAsmPrinter &printer, Operation *,
                             TypeRange operands, TypeRange) {
  printer << operands;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

LogicalResult CompositeOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getDecompositionAttr());
  if (!callee)
    return emitOpError() << "has the decomposition " << getDecompositionAttr()
                         << ", which is not a function";
  return failure(failed(checkTypes(*this, "its operands", getOperandTypes(),
                                   callee.getArgumentTypes())) ||
                 failed(checkTypes(*this, "its results", getResultTypes(),
                                   callee.getResultTypes())));
}

/// A call that takes tokens or buffers, or gives nothing, is there for an
/// effect even if it does not say so.
void CustomCallOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!getHasSideEffect() && getNumResults() &&
      llvm::all_of(getOperandTypes(), llvm::IsaPred<TensorType>))
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

/// It is written as a symbol, but names nothing in the module.
static ParseResult parseTarget(OpAsmParser &parser, StringAttr &name) {
  return parser.parseSymbolName(name);
}

static void printTarget(OpAsmPrinter &printer, Operation *, StringAttr name) {
  printer.printSymbolName(name);
}

//===----------------------------------------------------------------------===//
// Tuples
//===----------------------------------------------------------------------===//

LogicalResult TupleOp::verify() {
  if (!llvm::equal(getOperandTypes(), getType().getTypes()))
    return emitOpError("expects its result to be a tuple of its operands");
  return success();
}

LogicalResult GetTupleElementOp::verify() {
  TupleType tuple = getOperand().getType();
  if (getIndex() >= tuple.size())
    return emitOpError() << "takes element " << getIndex() << " of " << tuple;
  return checkTypes(*this, "its result", getType(), tuple.getType(getIndex()));
}

static ParseResult parseTupleTypes(OpAsmParser &parser,
                                   SmallVectorImpl<Type> &operands,
                                   Type &result) {
  TupleType tuple;
  if (parser.parseType(tuple))
    return failure();
  llvm::append_range(operands, tuple);
  result = tuple;
  return success();
}

static void printTupleTypes(OpAsmPrinter &printer, Operation *, TypeRange,
                            Type result) {
  printer << result;
}

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/ControlOps.cpp.inc"

void StablehloDialect::addControlOps() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/ControlOps.cpp.inc"
      >();
}
