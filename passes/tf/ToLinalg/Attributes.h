//===- Attributes.h - What many TensorFlow ops have in common ---*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_ATTRIBUTES_H
#define MLIRD_PASSES_TF_TOLINALG_ATTRIBUTES_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::tf {

/// Whether an attribute cannot change a result: it places the op, is
/// TensorFlow's own bookkeeping, or repeats what the op's types say.
bool isRedundantAttribute(llvm::StringRef name);

/// The element type of a result. This stands for `out_type`, `dtype` and the
/// like, which TensorFlow does not print.
mlir::Type getResultElementType(lowering::Emitter &b, lowering::Node &node,
                                unsigned index = 0);

/// Whether `data_format` is NCHW or NCDHW, rather than NHWC or NDHWC.
bool isChannelsFirst(lowering::Emitter &b, lowering::Node &node);

/// An input that is one integer, which must be known now, such as an axis.
/// `name` is for the error.
int64_t getConstantInput(lowering::Emitter &b, lowering::Node &node,
                         unsigned index, llvm::StringRef name);

/// An input that is one integer, which may arrive at run time.
lowering::Dim getDimInput(lowering::Emitter &b, lowering::Node &node,
                          unsigned index);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_ATTRIBUTES_H
