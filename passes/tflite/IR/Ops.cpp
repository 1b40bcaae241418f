//===- Ops.cpp - The tfl ops that have regions ----------------------------===//

#include "passes/tflite/IR/Ops.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::tflite;

#define GET_OP_CLASSES
#include "passes/tflite/IR/Ops.cpp.inc"

static bool areCompatible(Type a, Type b) {
  return getElementTypeOrSelf(a) == getElementTypeOrSelf(b) &&
         succeeded(verifyCompatibleShape(a, b));
}

/// Sizes may change from one trip of a loop to the next.
static bool haveSameElements(Type a, Type b) {
  return getElementTypeOrSelf(a) == getElementTypeOrSelf(b);
}

static LogicalResult checkYield(Region &region, TypeRange expected,
                                bool (*fit)(Type, Type)) {
  Operation *op = region.getParentOp();
  auto yield = region.empty() || region.front().empty()
                   ? nullptr
                   : dyn_cast<YieldOp>(region.front().back());
  if (!yield)
    return op->emitOpError("expects its regions to end in 'tfl.yield'");
  if (!llvm::equal(yield.getOperandTypes(), expected, fit))
    return op->emitOpError()
           << "expects region " << region.getRegionNumber() << " to yield ("
           << expected << "), but got (" << yield.getOperandTypes() << ")";
  return success();
}

LogicalResult IfOp::verifyRegions() {
  bool needsElse = getNumResults() || !getElseRegion().empty();
  return failure(
      failed(checkYield(getThenRegion(), getResultTypes(), areCompatible)) ||
      (needsElse &&
       failed(checkYield(getElseRegion(), getResultTypes(), areCompatible))));
}

LogicalResult WhileOp::verifyRegions() {
  TypeRange state = getOperandTypes();
  if (!llvm::equal(getResultTypes(), state, haveSameElements) ||
      !llvm::equal(getCond().getArgumentTypes(), state, haveSameElements) ||
      !llvm::equal(getBody().getArgumentTypes(), state, haveSameElements))
    return emitOpError("expects its results and the arguments of its regions "
                       "to match its operands");
  Type flag = UnrankedTensorType::get(IntegerType::get(getContext(), 1));
  return failure(failed(checkYield(getCond(), flag, areCompatible)) ||
                 failed(checkYield(getBody(), state, haveSameElements)));
}

//===----------------------------------------------------------------------===//
// tfl.control_node(%token) controls "tfl.op"(...) : (...) -> ...
// tfl.control_node(%token) { ... }
//===----------------------------------------------------------------------===//

static Type getControlType(MLIRContext *context) {
  return OpaqueType::get(StringAttr::get(context, "tfl"), "control");
}

LogicalResult ControlNodeOp::verifyRegions() {
  Type control = getControlType(getContext());
  if (!getNumResults() || getResults().back().getType() != control ||
      size_t(llvm::count(getOperandTypes(), control)) != getNumOperands())
    return emitOpError("expects its operands and last result to be tokens");
  return checkYield(getBody(), TypeRange(getResults().drop_back()),
                    [](Type a, Type b) { return a == b; });
}

ParseResult ControlNodeOp::parse(OpAsmParser &parser, OperationState &state) {
  Type control = getControlType(parser.getContext());
  SmallVector<OpAsmParser::UnresolvedOperand> tokens;
  if (parser.parseOperandList(tokens, AsmParser::Delimiter::OptionalParen) ||
      parser.resolveOperands(tokens, control, state.operands))
    return failure();

  Region &body = *state.addRegion();
  if (succeeded(parser.parseOptionalKeyword("controls"))) {
    Block &block = body.emplaceBlock();
    Operation *op = parser.parseGenericOperation(&block, block.end());
    if (!op)
      return failure();
    state.location = op->getLoc();
    OpBuilder builder(parser.getContext());
    builder.setInsertionPointToEnd(&block);
    YieldOp::create(builder, op->getLoc(), op->getResults());
  } else if (parser.parseRegion(body)) {
    return failure();
  }
  if (!body.empty() && !body.front().empty())
    state.addTypes(body.front().back().getOperandTypes());
  state.addTypes(control);
  return parser.parseOptionalAttrDict(state.attributes);
}

void ControlNodeOp::print(OpAsmPrinter &printer) {
  if (getNumOperands())
    printer << '(' << getOperands() << ')';
  printer << ' ';
  printer.printRegion(getBody());
  printer.printOptionalAttrDict((*this)->getAttrs());
}
