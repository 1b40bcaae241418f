//===- Types.cpp - The tf_type dialect ------------------------------------===//

#include "passes/tf/IR/Types.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlird::tf;

#include "passes/tf/IR/TypeDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/tf/IR/Types.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "passes/tf/IR/Attributes.cpp.inc"

void TypeDialect::initialize() {
  addTypes<ResourceType, VariantType>();
  addAttributes<FuncAttr, ShapeAttr>();
}

Type TypeDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic;
  Type type;
  if (generatedTypeParser(parser, &mnemonic, type).has_value())
    return type;
  return OpaqueType::get(parser.getBuilder().getStringAttr(getNamespace()),
                         parser.getFullSymbolSpec());
}

void TypeDialect::printType(Type type, DialectAsmPrinter &printer) const {
  (void)generatedTypePrinter(type, printer);
}

Attribute TypeDialect::parseAttribute(DialectAsmParser &parser,
                                      Type type) const {
  StringRef mnemonic;
  Attribute attribute;
  if (generatedAttributeParser(parser, &mnemonic, type, attribute).has_value())
    return attribute;
  Builder &builder = parser.getBuilder();
  return OpaqueAttr::get(builder.getStringAttr(getNamespace()),
                         parser.getFullSymbolSpec(),
                         type ? type : builder.getNoneType());
}

void TypeDialect::printAttribute(Attribute attribute,
                                 DialectAsmPrinter &printer) const {
  (void)generatedAttributePrinter(attribute, printer);
}

/// Reads `<*>`, `<>` or `<2x?>`.
Attribute ShapeAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  SmallVector<int64_t> extents;
  bool ranked = failed(parser.parseOptionalStar());
  if (ranked && parser.parseDimensionList(extents, /*allowDynamic=*/true,
                                          /*withTrailingX=*/false))
    return {};
  if (parser.parseGreater())
    return {};
  return get(parser.getContext(), extents, ranked);
}

void ShapeAttr::print(AsmPrinter &printer) const {
  printer << (getRanked() ? "<" : "<*");
  printer.printDimensionList(getExtents());
  printer << '>';
}

bool mlird::tf::isHandle(Value value) {
  return isa<ResourceType>(getElementTypeOrSelf(value));
}

bool mlird::tf::haveSameElements(Type lhs, Type rhs) {
  lhs = getElementTypeOrSelf(lhs);
  rhs = getElementTypeOrSelf(rhs);
  if (isa<ResourceType, VariantType>(lhs))
    return lhs.getTypeID() == rhs.getTypeID();
  return lhs == rhs;
}

TensorType mlird::tf::joinShapes(TensorType lhs, TensorType rhs) {
  if (!lhs.hasRank() || !rhs.hasRank() || lhs.getRank() != rhs.getRank())
    return UnrankedTensorType::get(lhs.getElementType());
  SmallVector<int64_t> shape;
  for (auto [left, right] : llvm::zip(lhs.getShape(), rhs.getShape()))
    shape.push_back(left == right ? left : ShapedType::kDynamic);
  return lhs.clone(shape);
}
