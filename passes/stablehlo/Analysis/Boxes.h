//===- Boxes.h - Whether boxes fill a tensor --------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_ANALYSIS_BOXES_H
#define MLIRD_PASSES_STABLEHLO_ANALYSIS_BOXES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace mlird::stablehlo {

/// The elements that a slice without strides takes.
struct Box {
  llvm::SmallVector<int64_t, 4> start;
  /// Owned by a type or an attribute.
  llvm::ArrayRef<int64_t> sizes;
};

/// Whether there are boxes, and each element of `shape` is in one of `boxes`,
/// which lie inside it. Boxes that cut it into too many pieces give false.
bool areFilling(llvm::ArrayRef<Box> boxes, llvm::ArrayRef<int64_t> shape);

} // namespace mlird::stablehlo

#endif // MLIRD_PASSES_STABLEHLO_ANALYSIS_BOXES_H
