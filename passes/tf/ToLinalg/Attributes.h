//===- Attributes.h - What many TensorFlow ops have in common ---*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_TOLINALG_ATTRIBUTES_H
#define MLIRD_PASSES_TF_TOLINALG_ATTRIBUTES_H

#include "passes/lowering/TFCommon/Operands.h"

namespace mlird::tf {

using lowering::tfcommon::getConstantInput;
using lowering::tfcommon::getDimInput;
using lowering::tfcommon::getResultElementType;

/// Whether an attribute cannot change a result: it places the op, is
/// TensorFlow's own bookkeeping, or repeats what the op's types say.
bool isRedundantAttribute(llvm::StringRef name);

/// Whether `data_format` is NCHW or NCDHW, rather than NHWC or NDHWC.
bool isChannelsFirst(lowering::Emitter &b, lowering::Node &node);

} // namespace mlird::tf

#endif // MLIRD_PASSES_TF_TOLINALG_ATTRIBUTES_H
