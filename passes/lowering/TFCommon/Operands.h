//===- Operands.h - Operands that TensorFlow and TFLite share ---*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_TFCOMMON_OPERANDS_H
#define MLIRD_PASSES_LOWERING_TFCOMMON_OPERANDS_H

#include "passes/lowering/Builders/Padding.h"
#include "passes/lowering/Builders/Resize.h"
#include "passes/lowering/Builders/StridedSlice.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::lowering::tfcommon {

/// The element type of a result. This stands for `out_type`, `dtype` and the
/// like, which TensorFlow does not print.
mlir::Type getResultElementType(Emitter &b, Node &node, unsigned index = 0);

/// An input that is one integer, which must be known now, such as an axis.
/// `name` is for the error.
int64_t getConstantInput(Emitter &b, Node &node, unsigned index,
                         llvm::StringRef name);

/// An input that is one integer, which may arrive at run time.
Dim getDimInput(Emitter &b, Node &node, unsigned index);

/// Reads a matrix with a row of two amounts for each dimension.
llvm::SmallVector<Margin> getMargins(Emitter &b, const Tensor &matrix);

/// Inputs 1 to 3 of a strided slice, and its masks.
Subscript getSubscript(Emitter &b, Node &node);

/// From `align_corners` and `half_pixel_centers`.
Alignment getAlignment(Emitter &b, Node &node);

/// Cubic interpolation differs with the alignment.
Kernel getKernel(Kernel::Kind kind, Alignment alignment);

/// The shape of `images` with the height and width in `size`.
Shape withSize(Emitter &b, const Tensor &images, const Tensor &size);

/// An arm of an If, which calls the function in the attribute `name`. The node
/// and the arguments must outlive it.
std::function<Tensors()> getCallingArm(Node &node, llvm::StringRef name,
                                       llvm::ArrayRef<Tensor> arguments);

} // namespace mlird::lowering::tfcommon

#endif // MLIRD_PASSES_LOWERING_TFCOMMON_OPERANDS_H
