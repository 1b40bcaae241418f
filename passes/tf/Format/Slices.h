//===- Slices.h - The parts of a tensor that are saved apart ----*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_SLICES_H
#define MLIRD_PASSES_TF_FORMAT_SLICES_H

#include "passes/tf/Format/Schema.h"

#include "llvm/ADT/ArrayRef.h"

namespace mlird::tf::importer {

struct Extent {
  int64_t start = 0;
  /// -1 stands for the whole axis.
  int64_t length = -1;
};

/// A box in a tensor, with an extent for each axis.
using Slice = std::vector<Extent>;

/// Reads "10 4 0,5:-", the shape of a tensor and a slice, as RestoreV2 takes
/// it. None if it is malformed, or is for a tensor of another shape.
std::optional<Slice> parseSlice(llvm::StringRef text, const Shape &whole);

/// `slice` with every length spelled out. None unless it lies within `whole`.
std::optional<Slice> fitSlice(Slice slice, const Shape &whole);

/// The key that a slice of the tensor `name` has in a checkpoint.
std::string getSliceKey(llvm::StringRef name, const Slice &slice);

// The functions below take slices that `fitSlice` gave for one tensor.

Shape getShape(const Slice &slice);
Slice intersect(const Slice &one, const Slice &other);

/// Visits each run of the elements that two slices share, with its positions
/// among the elements of each, and its length.
void forEachSharedRun(
    const Slice &from, const Slice &to,
    llvm::function_ref<void(int64_t from, int64_t to, int64_t length)> visit);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_SLICES_H
