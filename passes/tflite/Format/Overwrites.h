//===- Overwrites.h - Tensors that the runtime would overwrite --*- C++ -*-===//
//
// TFLite lets a reshape share its input's memory, and lets arithmetic write its
// result over an input that nothing else reads. But it counts only the readers
// of that input and of the first tensor in that memory, not of those between:
//
//   a = tanh(x)
//   b = sub(a, c)       in the memory of a
//   r = reshape(b)      in the memory of a
//   y = add(r, d)       overwrites b
//   z = neg(b)          reads y
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_OVERWRITES_H
#define MLIRD_PASSES_TFLITE_FORMAT_OVERWRITES_H

#include "passes/tflite/Format/ExportSubgraph.h"

namespace mlird::tflite::file {

/// The inputs that an op could overwrite while their memory is still needed, as
/// the op's position and the input's. In order.
llvm::SmallVector<std::pair<size_t, size_t>>
findOverwrittenInputs(llvm::ArrayRef<Step> steps,
                      llvm::ArrayRef<TensorInfo> tensors,
                      const Boundary &boundary);

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_OVERWRITES_H
