//===- MLScores.h - From raw scores to a model's outputs --------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_TOLINALG_MLSCORES_H
#define MLIRD_PASSES_ONNX_TOLINALG_MLSCORES_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::onnx::ml {

/// In the order in which TreeEnsemble numbers them.
enum class Transform { None, Softmax, Logistic, SoftmaxZero, Probit };

/// The string attribute `post_transform`.
Transform getTransform(lowering::Emitter &b, lowering::Node &node);

/// Transforms each row of `scores`. As in onnxruntime, only Probit changes a
/// single column.
lowering::Tensor transformScores(lowering::Emitter &b,
                                 const lowering::Tensor &scores,
                                 Transform transform);

/// The columns `total` - s and s, from the one column s.
lowering::Tensor addOppositeScore(lowering::Emitter &b,
                                  const lowering::Tensor &scores, double total,
                                  Transform transform);

/// Adds an offset to each column. No offsets add nothing.
lowering::Tensor addOffsets(lowering::Emitter &b,
                            const lowering::Tensor &scores,
                            llvm::ArrayRef<double> offsets);

/// For each row, the label of the first of the greatest scores.
lowering::Tensor labelGreatest(lowering::Emitter &b,
                               const lowering::Tensor &scores,
                               llvm::ArrayRef<int64_t> labels);

/// For each row, `above` if its last score exceeds `limit`, or else `below`.
lowering::Tensor labelByLimit(lowering::Emitter &b,
                              const lowering::Tensor &scores, double limit,
                              int64_t below, int64_t above);

} // namespace mlird::onnx::ml

#endif // MLIRD_PASSES_ONNX_TOLINALG_MLSCORES_H
