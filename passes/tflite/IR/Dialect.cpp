//===- Dialect.cpp - The tfl dialect and its unregistered ops -------------===//

#include "passes/tflite/IR/Ops.h"

#include "passes/lowering/Driver/PureOps.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace mlird::tflite;

#include "passes/tflite/IR/Dialect.cpp.inc"

void TFLDialect::initialize() {
  addOperations<ControlNodeOp, IfOp, WhileOp, YieldOp>();
  // These have no row to say that they are pure.
  addInterface<lowering::PureOps>(
      llvm::StringSet<>{"tfl.bucketize", "tfl.dilate"});
  allowUnknownOperations();
}

Attribute TFLDialect::parseAttribute(DialectAsmParser &parser,
                                     Type type) const {
  return OpaqueAttr::get(StringAttr::get(getContext(), getNamespace()),
                         parser.getFullSymbolSpec(),
                         type ? type : NoneType::get(getContext()));
}

Type TFLDialect::parseType(DialectAsmParser &parser) const {
  return OpaqueType::get(StringAttr::get(getContext(), getNamespace()),
                         parser.getFullSymbolSpec());
}

//===----------------------------------------------------------------------===//
// Options
//===----------------------------------------------------------------------===//

static DictionaryAttr getProperties(Operation *op) {
  return dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
}

Attribute mlird::tflite::getOption(Operation *op, StringRef name) {
  if (DictionaryAttr properties =
          op->isRegistered() ? nullptr : getProperties(op))
    if (Attribute value = properties.get(name))
      return value;
  return op->getAttr(name);
}

void mlird::tflite::setOption(Operation *op, StringRef name, Attribute value) {
  NamedAttrList properties(getProperties(op));
  properties.set(name, value);
  op->removeDiscardableAttr(name);
  // An unregistered op takes any attribute.
  (void)op->setPropertiesFromAttribute(
      properties.getDictionary(op->getContext()), /*emitError=*/nullptr);
}

Operation *mlird::tflite::createOp(OpBuilder &builder, Location location,
                                   StringRef name, TypeRange results,
                                   ValueRange operands,
                                   ArrayRef<NamedAttribute> options) {
  OperationState state(location, name, operands, results);
  if (!options.empty())
    state.propertiesAttr = builder.getDictionaryAttr(options);
  return builder.create(state);
}

//===----------------------------------------------------------------------===//
// Effects
//===----------------------------------------------------------------------===//

void *TFLDialect::getRegisteredInterfaceForOp(TypeID id, OperationName name) {
  return getRegisteredInterface<lowering::PureOps>()->getInterfaceForOp(id,
                                                                        name);
}

//===----------------------------------------------------------------------===//
// The syntax of some binary ops
//
//   tfl.add %x, %y {fused_activation_function = "NONE"} : type
//   tfl.add(%x, %y) <{fused_activation_function = "NONE"}> : (...) -> type
//===----------------------------------------------------------------------===//

static constexpr StringLiteral activation = "fused_activation_function";

static bool hasShortSyntax(StringRef name) {
  return name.consume_front("tfl.") &&
         llvm::is_contained({"add", "div", "floor_div", "greater",
                             "greater_equal", "less", "less_equal",
                             "logical_and", "logical_or", "mul", "not_equal",
                             "pow", "squared_difference", "sub"},
                            name);
}

static ParseResult parseBinary(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  if (succeeded(parser.parseOptionalLParen()))
    return failure(parser.parseOperandList(operands) || parser.parseRParen() ||
                   parser.parseGenericOperationAfterOpName(state, operands));
  Type type;
  if (parser.parseOperandList(operands, 2) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type))
    return failure();
  if (Attribute fused = state.attributes.erase(activation))
    state.propertiesAttr =
        parser.getBuilder().getDictionaryAttr({{activation, fused}});
  state.addTypes(type);
  return parser.resolveOperands(operands, type, state.operands);
}

static void printBinary(Operation *op, OpAsmPrinter &printer) {
  NamedAttrList attributes(getProperties(op));
  bool isShort =
      op->getNumOperands() == 2 && op->getNumResults() == 1 &&
      op->getNumRegions() == 0 &&
      attributes.getAttrs().size() == bool(attributes.get(activation)) &&
      llvm::count(op->getOperandTypes(), op->getResult(0).getType()) == 2;
  if (!isShort)
    return printer.printGenericOp(op, /*printOpName=*/false);
  for (NamedAttribute attribute : op->getAttrs())
    if (!attributes.get(attribute.getName()))
      attributes.push_back(attribute);
  printer << ' ' << op->getOperands();
  printer.printOptionalAttrDict(
      attributes.getDictionary(op->getContext()).getValue());
  printer << " : " << op->getResult(0).getType();
}

std::optional<Dialect::ParseOpHook>
TFLDialect::getParseOperationHook(StringRef name) const {
  if (!hasShortSyntax(name))
    return std::nullopt;
  return ParseOpHook(parseBinary);
}

llvm::unique_function<void(Operation *, OpAsmPrinter &)>
TFLDialect::getOperationPrinter(Operation *op) const {
  if (!hasShortSyntax(op->getName().getStringRef()))
    return nullptr;
  return printBinary;
}
