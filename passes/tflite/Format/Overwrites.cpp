//===- Overwrites.cpp - Tensors that the runtime would overwrite ----------===//

#include "passes/tflite/Format/Overwrites.h"

using namespace mlir;

namespace mlird::tflite::file {
namespace {

struct Usage {
  size_t readers = 0;
  size_t lastReader = 0;
  bool isOutput = false;
  /// Absent for constants and the subgraph's inputs, which are never shared.
  std::optional<size_t> memory;
};

/// What some tensors share, from when it is written.
struct Memory {
  size_t lastReader;
  /// Whether the runtime sees that it has several readers.
  bool isProtected;
};

} // namespace

static bool sharesMemory(StringRef kind) {
  return llvm::is_contained({"bitcast", "expand_dims", "reshape", "squeeze"},
                            kind);
}

/// How many of its first inputs an op may write over.
static size_t countWritableInputs(StringRef kind) {
  if (llvm::is_contained({"add", "div", "mul", "sub"}, kind))
    return 2;
  return kind == "dynamic_update_slice" || kind == "softmax";
}

static bool mayHaveSameSize(const TensorInfo &a, const TensorInfo &b) {
  auto x = cast<ShapedType>(a.type), y = cast<ShapedType>(b.type);
  return !x.hasStaticShape() || !y.hasStaticShape() ||
         countBytes(x) == countBytes(y);
}

static std::vector<Usage> findUsages(ArrayRef<Step> steps, size_t tensorCount,
                                     const Boundary &boundary) {
  std::vector<Usage> usages(tensorCount);
  auto read = [&](int32_t tensor, size_t position) {
    ++usages[tensor].readers;
    usages[tensor].lastReader = position;
  };
  for (auto [position, step] : llvm::enumerate(steps))
    for (int32_t input : step.inputs)
      if (input != absent)
        read(input, position);
  for (int32_t output : boundary.outputs) {
    read(output, steps.size());
    usages[output].isOutput = true;
  }
  return usages;
}

SmallVector<std::pair<size_t, size_t>>
findOverwrittenInputs(ArrayRef<Step> steps, ArrayRef<TensorInfo> tensors,
                      const Boundary &boundary) {
  std::vector<Usage> usages = findUsages(steps, tensors.size(), boundary);
  std::vector<Memory> memories;
  SmallVector<std::pair<size_t, size_t>> overwritten;
  for (auto [position, step] : llvm::enumerate(steps)) {
    for (int32_t output : step.outputs) {
      Usage &result = usages[output];
      if (sharesMemory(step.kind) && !result.isOutput)
        result.memory = usages[step.inputs.front()].memory;
      if (result.memory) {
        size_t &last = memories[*result.memory].lastReader;
        last = std::max(last, result.lastReader);
        continue;
      }
      bool mayBeInPlace = false;
      for (size_t i = 0; i < countWritableInputs(step.kind); ++i) {
        const Usage &input = usages[step.inputs[i]];
        if (result.isOutput || !input.memory || input.readers > 1 ||
            memories[*input.memory].isProtected ||
            !mayHaveSameSize(tensors[step.inputs[i]], tensors[output]))
          continue;
        mayBeInPlace = true;
        if (memories[*input.memory].lastReader > position)
          overwritten.emplace_back(position, i);
      }
      result.memory = memories.size();
      memories.push_back(
          {result.lastReader, result.readers > 1 && !mayBeInPlace});
    }
  }
  return overwritten;
}

} // namespace mlird::tflite::file
