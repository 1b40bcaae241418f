//===- Syntax.h - Syntax that several op families share ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_IR_SYNTAX_H
#define MLIRD_PASSES_STABLEHLO_IR_SYNTAX_H

// Each pair of functions is a `custom<...>` directive of the .td files.

#include "passes/stablehlo/IR/Dialect.h"

namespace mlird::stablehlo {

using Operands = llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand>;

/// `[1, 2, 3]`
mlir::FailureOr<llvm::SmallVector<int64_t>>
parseIntegers(mlir::AsmParser &parser);
void printIntegers(mlir::AsmPrinter &printer, llvm::ArrayRef<int64_t> values);

/// `[b, 0, f]x[0, i, o]->[b, 0, f]`
mlir::ParseResult parseLayouts(mlir::AsmParser &parser,
                               ConvDimensionNumbersAttr &layouts);
void printLayouts(mlir::AsmPrinter &printer, mlir::Operation *,
                  ConvDimensionNumbersAttr layouts);

/// One type if the operands and the result all have it, else a function type.
/// The result's is the last of `types`.
mlir::ParseResult parseSharedTypes(mlir::OpAsmParser &parser,
                                   llvm::ArrayRef<mlir::Type *> types);
template <typename... Types>
mlir::ParseResult parseSharedType(mlir::OpAsmParser &parser, Types &...types) {
  return parseSharedTypes(parser, {&types...});
}
template <typename... Types>
void printSharedType(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                     mlir::Type first, Types... rest) {
  if (((first == rest) && ...))
    printer << first;
  else
    printer.printFunctionalType(op);
}

/// Reads `(a, b) -> c`, given as `type`, into the three places in `types`.
mlir::ParseResult spreadFunctionType(mlir::OpAsmParser &parser,
                                     mlir::FunctionType type,
                                     llvm::ArrayRef<mlir::Type *> types);

/// Any number of operands, each followed by a comma.
mlir::ParseResult parseLeadingOperands(mlir::OpAsmParser &parser,
                                       Operands &operands);
void printLeadingOperands(mlir::OpAsmPrinter &printer, mlir::Operation *,
                          mlir::OperandRange operands);

/// How an attribute that is kept as text stands in an op's own syntax: without
/// the `prefix` and `suffix` of its full spelling.
struct Verbatim {
  llvm::StringLiteral dialect, prefix, suffix = "";

  /// Takes everything up to the bracket that matches the first.
  mlir::ParseResult parse(mlir::AsmParser &parser,
                          mlir::Attribute &attribute) const;
  void print(mlir::AsmPrinter &printer, mlir::Attribute attribute) const;
  /// An absent attribute passes.
  mlir::LogicalResult verify(mlir::Operation *op,
                             mlir::Attribute attribute) const;
};

/// Keeps the attribute that `parser` is at as text.
mlir::Attribute keepAsText(const mlir::Dialect &dialect,
                           mlir::DialectAsmParser &parser, mlir::Type type);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_IR_SYNTAX_H
