//===- ElementwiseOps.cpp - Constants and elementwise ops -----------------===//

#include "passes/stablehlo/IR/ElementwiseOps.h"

#include "passes/stablehlo/IR/Checks.h"
#include "passes/stablehlo/IR/Syntax.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlird::stablehlo;

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

/// A quantized constant has a type apart from its value's, and is written
/// `stablehlo.constant() <{value = ...}> : () -> type`.
ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &state) {
  if (failed(parser.parseOptionalLParen())) {
    ElementsAttr value;
    if (parser.parseOptionalAttrDict(state.attributes) ||
        parser.parseAttribute(value, "value", state.attributes))
      return failure();
    state.addTypes(value.getType());
    return success();
  }
  if (parser.parseRParen() ||
      (succeeded(parser.parseOptionalLess()) &&
       (parser.parseOptionalAttrDict(state.attributes) ||
        parser.parseGreater())))
    return failure();
  return failure(parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColon() || parser.parseLParen() ||
                 parser.parseRParen() ||
                 parser.parseArrowTypeList(state.types));
}

void ConstantOp::print(OpAsmPrinter &printer) {
  if (getValue().getType() != getType())
    return printer.printGenericOp(*this, /*printOpName=*/false);
  printer.printOptionalAttrDict((*this)->getAttrs(), {"value"});
  printer << ' ' << getValue();
}

LogicalResult ConstantOp::verify() {
  ShapedType value = getValue().getShapedType();
  bool isStorage =
      isa<IntegerType>(value.getElementType()) &&
      getType().getElementType().getDialect().getNamespace() == "quant";
  if (value.getShape() == getType().getShape() &&
      (isStorage || value.getElementType() == getType().getElementType()))
    return success();
  return emitOpError() << "has type " << getType() << ", but its value has "
                       << value;
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

void ConstantOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getType().getElementType().isInteger() ? "c" : "cst");
}

Operation *StablehloDialect::materializeConstant(OpBuilder &builder,
                                                 Attribute value, Type type,
                                                 Location location) {
  auto elements = dyn_cast<ElementsAttr>(value);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!elements || !tensor ||
      elements.getShapedType().getShape() != tensor.getShape())
    return nullptr;
  return ConstantOp::create(builder, location, type, elements);
}

//===----------------------------------------------------------------------===//
// Verifiers
//===----------------------------------------------------------------------===//

static LogicalResult verifyElementwise(Operation *op, bool sameElements) {
  SmallVector<Type> types(op->getOperandTypes());
  types.push_back(op->getResult(0).getType());
  if (failed(verifyCompatibleShapes(types)))
    return op->emitOpError("expects its operands and result to have one shape");
  if (sameElements && !llvm::all_of(types, [&](Type type) {
        return areCompatible(type, types.front());
      }))
    return op->emitOpError(
        "expects its operands and result to have one element type");
  return success();
}

LogicalResult CompareOp::verify() {
  if (failed(checkTypes(*this, "its right operand", getRhs().getType(),
                        getLhs().getType())))
    return failure();
  return verifyElementwise(*this, /*sameElements=*/false);
}

/// Checks an operand that is a scalar or has the shape of the result.
static LogicalResult checkBroadcast(Operation *op, StringRef what, Value value,
                                    Type element) {
  RankedTensorType type = typeOf(value);
  RankedTensorType shape = type.getRank() ? typeOf(op->getResult(0)) : type;
  return checkTypes(op, what, type, shape.clone(element));
}

LogicalResult SelectOp::verify() {
  if (failed(checkTypes(*this, "its alternatives",
                        getOperands().drop_front().getTypes(),
                        {getType(), getType()})))
    return failure();
  return checkBroadcast(*this, "its condition", getPred(),
                        getElementTypeOrSelf(getPred()));
}

LogicalResult ClampOp::verify() {
  Type element = getType().getElementType();
  return failure(
      failed(checkTypes(*this, "its operand", getOperand().getType(),
                        getType())) ||
      failed(checkBroadcast(*this, "its minimum", getMin(), element)) ||
      failed(checkBroadcast(*this, "its maximum", getMax(), element)));
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

/// `e5m10`
static ParseResult parseFloatFormat(OpAsmParser &parser, IntegerAttr &exponent,
                                    IntegerAttr &mantissa) {
  SMLoc start = parser.getCurrentLocation();
  StringRef word;
  if (parser.parseKeyword(&word))
    return failure();
  int32_t exponentBits, mantissaBits;
  if (!word.consume_front("e") || word.consumeInteger(10, exponentBits) ||
      !word.consume_front("m") || word.getAsInteger(10, mantissaBits))
    return parser.emitError(start, "expected a format such as e5m10");
  exponent = parser.getBuilder().getI32IntegerAttr(exponentBits);
  mantissa = parser.getBuilder().getI32IntegerAttr(mantissaBits);
  return success();
}

static void printFloatFormat(OpAsmPrinter &printer, Operation *,
                             IntegerAttr exponent, IntegerAttr mantissa) {
  printer << 'e' << exponent.getInt() << 'm' << mantissa.getInt();
}

/// The type of the parts of a tensor of complex numbers; else null.
static Type getPartsType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (auto complex =
          tensor ? dyn_cast<ComplexType>(tensor.getElementType()) : nullptr)
    return tensor.clone(complex.getElementType());
  return nullptr;
}

/// The result's type, where the operands' follows from it.
static ParseResult parseComplexTypes(OpAsmParser &parser, Type &lhs, Type &rhs,
                                     Type &result) {
  if (parser.parseType(result))
    return failure();
  if (auto function = dyn_cast<FunctionType>(result))
    return spreadFunctionType(parser, function, {&lhs, &rhs, &result});
  lhs = rhs = getPartsType(result);
  if (!lhs)
    return parser.emitError(parser.getNameLoc(),
                            "expected a tensor of complex numbers");
  return success();
}

static void printComplexTypes(OpAsmPrinter &printer, Operation *op, Type lhs,
                              Type rhs, Type result) {
  if (lhs == rhs && lhs == getPartsType(result))
    printer << result;
  else
    printer.printFunctionalType(op);
}

/// The condition's type and the result's, where the others equal that.
static ParseResult parseSelectTypes(OpAsmParser &parser, Type &condition,
                                    Type &onTrue, Type &onFalse, Type &result) {
  if (parser.parseType(condition))
    return failure();
  if (auto function = dyn_cast<FunctionType>(condition))
    return spreadFunctionType(parser, function,
                              {&condition, &onTrue, &onFalse, &result});
  if (parser.parseComma() || parser.parseType(result))
    return failure();
  onTrue = onFalse = result;
  return success();
}

static void printSelectTypes(OpAsmPrinter &printer, Operation *op,
                             Type condition, Type onTrue, Type onFalse,
                             Type result) {
  if (onTrue == result && onFalse == result)
    printer << condition << ", " << result;
  else
    printer.printFunctionalType(op);
}

#define GET_OP_CLASSES
#include "passes/stablehlo/IR/ElementwiseOps.cpp.inc"

void StablehloDialect::addElementwiseOps() {
  addOperations<
#define GET_OP_LIST
#include "passes/stablehlo/IR/ElementwiseOps.cpp.inc"
      >();
}
