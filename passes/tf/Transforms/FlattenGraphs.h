//===- FlattenGraphs.h - tf_executor graphs to plain code -------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TRANSFORMS_FLATTENGRAPHS_H
#define MLIRD_PASSES_TF_TRANSFORMS_FLATTENGRAPHS_H

#include "mlir/IR/Operation.h"

namespace mlird::tf {

/// Replaces each tf_executor.graph under `root` by the ops of its islands, in
/// an order that keeps every data and control edge. Nodes that the graph's
/// fetch does not depend on never run, and are dropped.
///
///   %r = tf_executor.graph {
///     %c = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x)
///     %y, %d = tf_executor.island(%c) wraps "tf.ReadVariableOp"(%v)
///     tf_executor.fetch %y
///   }
///
/// becomes
///
///   "tf.AssignVariableOp"(%v, %x)
///   %r = "tf.ReadVariableOp"(%v)
///
/// A graph with the control flow of TensorFlow 1 gets an error, and stays.
mlir::LogicalResult flattenGraphs(mlir::Operation *root);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TRANSFORMS_FLATTENGRAPHS_H
