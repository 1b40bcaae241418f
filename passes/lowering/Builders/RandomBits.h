//===- RandomBits.h - The generators Philox and Threefry --------*- C++ -*-===//
//
// Each hashes a counter under a key, so any part of its output can be computed
// alone. They are from Salmon et al., "Parallel random numbers: as easy as 1,
// 2, 3". Keys and counters are ui64, and words are ui32.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RANDOMBITS_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RANDOMBITS_H

#include "passes/lowering/Core/Emitter.h"

namespace mlird::lowering {

/// The ui64 with these halves.
Scalar joinWords(Emitter &b, Scalar low, Scalar high);

/// A place in the output of Philox 4x32-10, which comes in blocks of four
/// words. The counter has 128 bits.
struct Philox {
  Scalar key, low, high;

  /// The place that is `blocks`, an integer of any type, further on.
  Philox skip(Emitter &b, Scalar blocks) const;
  Scalars getBlock(Emitter &b) const;
};

/// A tensor whose elements come in groups of `lanes`, in row-major order.
/// `group` computes them together from the group's number, a ui64.
Tensor generateInGroups(Emitter &b, llvm::ArrayRef<Dim> shape,
                        mlir::Type elementType, int64_t lanes,
                        llvm::function_ref<Scalars(Scalar)> group);

struct RandomBits {
  Tensor elements;
  /// How far the counter has moved.
  Dim blocks;
};

/// Elements of an integer or float type whose bits are random, in the order of
/// XLA. One of up to 32 bits is the low end of a word, and one of 64 is two.
RandomBits generatePhiloxBits(Emitter &b, const Philox &start,
                              llvm::ArrayRef<Dim> shape, mlir::Type type);

/// The same from Threefry 2x32-20, whose blocks have two words.
RandomBits generateThreefryBits(Emitter &b, Scalar key, Scalar counter,
                                llvm::ArrayRef<Dim> shape, mlir::Type type);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RANDOMBITS_H
