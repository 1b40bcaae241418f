//===- Windows.h - The attributes of Conv and the pools ---------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_WINDOWS_H
#define MLIRD_PASSES_ONNX_TOLINALG_WINDOWS_H

#include "passes/lowering/Builders/Convolution.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx {

/// The sizes of an image or a filter after the first two.
lowering::Shape getSpatialShape(lowering::Emitter &b,
                                const lowering::Tensor &x);

/// A list of `count` integers, none of them negative. Absent, they are zeros.
llvm::SmallVector<int64_t> getAmounts(lowering::Emitter &b,
                                      lowering::Node &node,
                                      llvm::StringRef name, size_t count);

enum class AutoPad { NotSet, Valid, SameUpper, SameLower };

AutoPad getAutoPad(lowering::Emitter &b, lowering::Node &node);

/// A window of `sizes` with the node's strides, dilations and `pads`.
lowering::Window getExplicitWindow(lowering::Emitter &b, lowering::Node &node,
                                   llvm::ArrayRef<lowering::Dim> sizes);

/// The window of a pool over the spatial dimensions of `x`.
lowering::Window getPoolSlides(lowering::Emitter &b, lowering::Node &node,
                               const lowering::Tensor &x,
                               llvm::ArrayRef<lowering::Dim> sizes);

/// The spatial shape of `filter`, checked against `kernel_shape`.
lowering::Shape getKernelShape(lowering::Emitter &b, lowering::Node &node,
                               const lowering::Tensor &filter);

/// The node's convolution, in ONNX's layout, with the given window.
lowering::Convolution getConvolution(lowering::Node &node,
                                     const lowering::Window &window);

/// Convolves as the attributes of Conv say.
lowering::Tensor convolveNode(lowering::Emitter &b, lowering::Node &node,
                              const lowering::Tensor &x,
                              const lowering::Tensor &filter,
                              mlir::Type resultType);

} // namespace mlird::onnx

#endif // MLIRD_PASSES_ONNX_TOLINALG_WINDOWS_H
