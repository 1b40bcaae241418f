//===- RandomOperators.h - Random ops of TensorFlow and TFLite --*- C++ -*-===//

#ifndef MLIRD_PASSES_LOWERING_TFCOMMON_RANDOMOPERATORS_H
#define MLIRD_PASSES_LOWERING_TFCOMMON_RANDOMOPERATORS_H

#include "passes/lowering/Builders/Distributions.h"
#include "passes/lowering/Driver/Node.h"

namespace mlird::lowering::tfcommon {

/// Gives an op its generator. One with a state moves on by `blocks`.
using Source = std::function<Philox(Emitter &, Node &, Dim blocks)>;

/// What TensorFlow sets aside for each sample, whether or not it is used.
inline constexpr int64_t reservedBlocks = 256;

/// The source of a stateful op: a generator of its own if it has the attribute
/// `seed` or `seed2`, and else a new draw of the instance.
Philox advanceGenerator(Emitter &b, Node &node, Dim blocks);

/// A row whose result has the shape that input 0 lists.
Lowering sampling(const Source &source, decltype(sampleUniform) *sample);

/// A row that takes logits and the number of samples.
Lowering multinomial(const Source &source);

} // namespace mlird::lowering::tfcommon

#endif // MLIRD_PASSES_LOWERING_TFCOMMON_RANDOMOPERATORS_H
