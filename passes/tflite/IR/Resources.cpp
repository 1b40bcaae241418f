//===- Resources.cpp - The handles of resource variables ------------------===//

#include "passes/tflite/IR/Resources.h"

#include "passes/tflite/IR/Ops.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tflite {

func::FuncOp findInitializer(Operation *op, const SymbolTable &symbols) {
  auto name = isNamed(op, "tfl.call_once")
                  ? getOption<StringAttr>(op, initializerOption)
                  : nullptr;
  auto function = name ? symbols.lookup<func::FuncOp>(name) : nullptr;
  return function && !function.getNumArguments() && !function.getNumResults()
             ? function
             : nullptr;
}

// The type belongs to another front end, so it is known here only by its text.
static constexpr StringLiteral dialectName = "tf_type";
static constexpr StringLiteral resourceText = "!tf_type.resource";

Type getResourceType(MLIRContext *context) {
  if (context->getOrLoadDialect(dialectName))
    return parseType(resourceText, context);
  return OpaqueType::get(StringAttr::get(context, dialectName), "resource");
}

bool isResource(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (!isa<OpaqueType>(element) &&
      element.getDialect().getNamespace() != dialectName)
    return false;
  std::string text;
  llvm::raw_string_ostream(text) << element;
  return StringRef(text).split('<').first == resourceText;
}

} // namespace mlird::tflite
