//===- Suppression.h - The NonMaxSuppression ops ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_TFCOMMON_SUPPRESSION_H
#define MLIRD_PASSES_LOWERING_TFCOMMON_SUPPRESSION_H

#include "passes/lowering/Driver/Node.h"

namespace mlird::lowering::tfcommon {

/// TensorFlow drops a box whose overlap is above the threshold, unless the
/// suppression is soft. TFLite drops it from the threshold on, even then, and
/// always pads its results.
enum class Runtime : uint8_t { TensorFlow, TFLite };

/// `version` is from 1 to 5.
Lowering nonMaxSuppression(Runtime runtime, int version);

} // namespace mlird::lowering::tfcommon

#endif // MLIRD_PASSES_LOWERING_TFCOMMON_SUPPRESSION_H
