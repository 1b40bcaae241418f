//===- Executor.cpp - The tf_executor dialect -----------------------------===//

#include "passes/tf/IR/Executor.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlird::tf::executor;

using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;

#include "passes/tf/IR/ExecutorDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/tf/IR/ExecutorTypes.cpp.inc"

#define GET_OP_CLASSES
#include "passes/tf/IR/Executor.cpp.inc"

void ExecutorDialect::initialize() {
  addTypes<ControlType, TokenType>();
  addOperations<
#define GET_OP_LIST
#include "passes/tf/IR/Executor.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Graphs and islands
//===----------------------------------------------------------------------===//

/// The types of a terminator's operands, up to its first control edge.
static SmallVector<Type> getDataTypes(Operation &terminator) {
  SmallVector<Type> types(terminator.getOperandTypes());
  types.erase(llvm::find_if(types, llvm::IsaPred<ControlType>), types.end());
  return types;
}

ParseResult GraphOp::parse(OpAsmParser &parser, OperationState &state) {
  Region &nodes = *state.addRegion();
  if (parser.parseRegion(nodes))
    return failure();
  ensureTerminator(nodes, parser.getBuilder(), state.location);
  state.addTypes(getDataTypes(nodes.back().back()));
  return parser.parseOptionalAttrDict(state.attributes);
}

void GraphOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printRegion(getNodes());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult GraphOp::verifyRegions() {
  for (Operation &node : *getBody())
    if (node.getDialect() != (*this)->getDialect() || isa<GraphOp>(node))
      return node.emitOpError("must be in an island to be part of a graph");
  Operation &fetch = getBody()->back();
  if (!llvm::equal(getDataTypes(fetch), getResultTypes()) ||
      !llvm::all_of(llvm::drop_begin(fetch.getOperandTypes(), getNumResults()),
                    llvm::IsaPred<ControlType>))
    return fetch.emitOpError(
        "must take the graph's results, then only control edges");
  return success();
}

ParseResult IslandOp::parse(OpAsmParser &parser, OperationState &state) {
  Type control = ControlType::get(parser.getContext());
  Operands controls;
  if (parser.parseOperandList(controls, AsmParser::Delimiter::OptionalParen) ||
      parser.resolveOperands(controls, control, state.operands))
    return failure();

  Region &ops = *state.addRegion();
  if (succeeded(parser.parseOptionalKeyword("wraps"))) {
    Block &block = ops.emplaceBlock();
    Operation *wrapped = parser.parseGenericOperation(&block, block.begin());
    if (!wrapped)
      return failure();
    state.location = wrapped->getLoc();
    OpBuilder builder(parser.getContext());
    builder.setInsertionPointToEnd(&block);
    YieldOp::create(builder, state.location, wrapped->getResults());
  } else if (parser.parseRegion(ops)) {
    return failure();
  }
  ensureTerminator(ops, parser.getBuilder(), state.location);
  state.addTypes(getDataTypes(ops.back().back()));
  state.addTypes(control);
  return parser.parseOptionalAttrDict(state.attributes);
}

/// The op that `island` can be printed as wrapping, with nothing lost.
static Operation *getWrappedOp(IslandOp island) {
  Operation &first = island.getBody()->front();
  Operation &yield = island.getBody()->back();
  bool wraps = first.getNextNode() == &yield &&
               llvm::equal(first.getResults(), yield.getOperands()) &&
               island->getAttrs().empty() && yield.getAttrs().empty() &&
               first.getLoc() == island.getLoc() &&
               yield.getLoc() == island.getLoc();
  return wraps ? &first : nullptr;
}

void IslandOp::print(OpAsmPrinter &printer) {
  if (!getControls().empty())
    printer << '(' << getControls() << ')';
  if (Operation *wrapped = getWrappedOp(*this)) {
    printer << " wraps ";
    printer.printGenericOp(wrapped);
    return;
  }
  printer << ' ';
  printer.printRegion(getOps());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult IslandOp::verifyRegions() {
  Operation &yield = getBody()->back();
  if (!llvm::equal(yield.getOperandTypes(), getOutputs().getTypes()) ||
      getDataTypes(yield).size() != yield.getNumOperands())
    return yield.emitOpError("must take the island's results, and no more");
  return success();
}

//===----------------------------------------------------------------------===//
// The control flow of TensorFlow 1
//===----------------------------------------------------------------------===//

// A node's types are written as a function type or, in short, as the one type
// of its data. A `ShortForm` expands that type, leaving out control edges.
using ShortForm = function_ref<FunctionType(Type)>;

static FunctionType expand(ShortForm form, Type data, size_t numOperands) {
  FunctionType type = form(data);
  Type control = ControlType::get(data.getContext());
  SmallVector<Type> inputs(type.getInputs()), results(type.getResults());
  inputs.resize(std::max(inputs.size(), numOperands), control);
  results.push_back(control);
  return type.clone(inputs, results);
}

static ParseResult parseTypes(OpAsmParser &parser, OperationState &state,
                              const Operands &operands, ShortForm form) {
  Type written;
  if (parser.parseColonType(written))
    return failure();
  auto type = dyn_cast<FunctionType>(written);
  if (!type)
    type = expand(form, written, operands.size());
  state.addTypes(type.getResults());
  return failure(parser.resolveOperands(operands, type.getInputs(),
                                        parser.getNameLoc(), state.operands) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

static void printTypes(OpAsmPrinter &printer, Operation *op, ShortForm form) {
  Type data = op->getResult(0).getType();
  auto type = FunctionType::get(op->getContext(), op->getOperandTypes(),
                                op->getResultTypes());
  bool isShort = type == expand(form, data, op->getNumOperands());
  printer << " : " << (isShort ? data : type);
  printer.printOptionalAttrDict(llvm::to_vector(op->getDiscardableAttrs()));
}

static ParseResult parseNode(OpAsmParser &parser, OperationState &state,
                             ShortForm form) {
  Operands operands;
  return failure(parser.parseOperandList(operands) ||
                 parseTypes(parser, state, operands, form));
}

static void printNode(OpAsmPrinter &printer, Operation *op, ShortForm form) {
  if (op->getNumOperands() != 0)
    printer << ' ' << op->getOperands();
  printTypes(printer, op, form);
}

static Type getScalarType(MLIRContext *context, unsigned width) {
  return RankedTensorType::get({}, IntegerType::get(context, width));
}

static FunctionType forwardingForm(Type data) {
  return FunctionType::get(data.getContext(), data, data);
}

static FunctionType switchForm(Type data) {
  MLIRContext *context = data.getContext();
  return FunctionType::get(context, {data, getScalarType(context, 1)},
                           {data, data});
}

static FunctionType switchNForm(Type data, size_t numOutputs) {
  MLIRContext *context = data.getContext();
  return FunctionType::get(context, {data, getScalarType(context, 32)},
                           SmallVector<Type>(numOutputs, data));
}

static FunctionType mergeForm(Type data) {
  MLIRContext *context = data.getContext();
  return FunctionType::get(context, {data, data},
                           {data, getScalarType(context, 32)});
}

static FunctionType sourceForm(Type data) {
  MLIRContext *context = data.getContext();
  return FunctionType::get(context, {}, {data, TokenType::get(context)});
}

#define DEFINE_NODE_SYNTAX(Op, form)                                           \
  ParseResult Op::parse(OpAsmParser &parser, OperationState &state) {          \
    return parseNode(parser, state, form);                                     \
  }                                                                            \
  void Op::print(OpAsmPrinter &printer) { printNode(printer, *this, form); }

DEFINE_NODE_SYNTAX(ExitOp, forwardingForm)
DEFINE_NODE_SYNTAX(LoopCondOp, forwardingForm)
DEFINE_NODE_SYNTAX(MergeOp, mergeForm)
DEFINE_NODE_SYNTAX(SourceOp, sourceForm)
DEFINE_NODE_SYNTAX(SwitchOp, switchForm)

/// Reads `%data, %index of 3 (%control) : type`.
ParseResult SwitchNOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  uint16_t count = 0;
  if (parser.parseOperandList(operands, 2) || parser.parseKeyword("of") ||
      parser.parseInteger(count) ||
      parser.parseOperandList(operands, AsmParser::Delimiter::OptionalParen))
    return failure();
  state.addAttribute(getNumOutsAttrName(state.name),
                     parser.getBuilder().getI64IntegerAttr(count));
  return parseTypes(parser, state, operands,
                    [&](Type data) { return switchNForm(data, count); });
}

void SwitchNOp::print(OpAsmPrinter &printer) {
  size_t count = getOutputs().size();
  printer << ' ' << getData() << ", " << getIndex() << " of " << count;
  if (!getControls().empty())
    printer << " (" << getControls() << ')';
  printTypes(printer, *this,
             [&](Type data) { return switchNForm(data, count); });
}

/// Reads `%data frame "name" parallel_iterations 4 constant : type`.
ParseResult EnterOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  Properties &properties = state.getOrAddProperties<Properties>();
  Operands operands;
  std::string frame;
  if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
      parser.parseString(&frame))
    return failure();
  properties.frame_name = builder.getStringAttr(frame);
  if (succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
      parser.parseAttribute(properties.parallel_iterations,
                            builder.getI64Type()))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("constant")))
    properties.is_constant = builder.getBoolAttr(true);
  return parseTypes(parser, state, operands, forwardingForm);
}

void EnterOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getOperands() << " frame ";
  printer.printString(getFrameName());
  if (getParallelIterationsAttr())
    printer << " parallel_iterations " << getParallelIterations();
  if (getIsConstant())
    printer << " constant";
  printTypes(printer, *this, forwardingForm);
}
