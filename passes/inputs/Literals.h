//===- Literals.h - Shapes and values as users write them -------*- C++ -*-===//

#ifndef MLIRD_PASSES_INPUTS_LITERALS_H
#define MLIRD_PASSES_INPUTS_LITERALS_H

#include "passes/lowering/Driver/Signature.h"

#include "llvm/Support/Error.h"

namespace mlird::inputs {

/// Reads "1x?x4". A scalar's shape is the empty text.
llvm::Expected<llvm::SmallVector<int64_t>> parseShape(llvm::StringRef text);

/// The inverse of `parseShape`, except that it has a word for a scalar.
std::string formatShape(llvm::ArrayRef<int64_t> shape);

/// Reads one number that fills `port`, or all of its elements with commas
/// between them. `port` is a scalar or a tensor of static shape, and so is the
/// result's type, with the stored integers in place of a quantized type.
llvm::Expected<mlir::TypedAttr> parseValue(llvm::StringRef text,
                                           const lowering::Port &port);

} // namespace mlird::inputs

#endif // MLIRD_PASSES_INPUTS_LITERALS_H
