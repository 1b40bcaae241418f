//===- SparseLayouts.cpp - Sparsity as tables -----------------------------===//

#include "passes/tflite/Format/SparseLayouts.h"

using namespace mlir;

namespace mlird::tflite::file {

template <typename T>
static std::vector<int32_t> widen(const flatbuffers::Vector<T> *list) {
  return list ? std::vector<int32_t>(list->begin(), list->end())
              : std::vector<int32_t>();
}

static std::vector<int32_t> readList(schema::IndexList kind, const void *list) {
  switch (list ? kind : schema::IndexList_NONE) {
  case schema::IndexList_Int32List:
    return widen(static_cast<const schema::Int32List *>(list)->values());
  case schema::IndexList_Uint16List:
    return widen(static_cast<const schema::Uint16List *>(list)->values());
  case schema::IndexList_Uint8List:
    return widen(static_cast<const schema::Uint8List *>(list)->values());
  default:
    return {};
  }
}

FailureOr<Sparsity> readSparsity(const schema::SparseLayout &source,
                                 Location location) {
  if (failed(checkKnownFields(&source, schema::SparseLayout::VT_LEVELS,
                              "a sparsity", location)))
    return failure();
  Sparsity sparsity{widen(source.order()), widen(source.block_map()), {}};
  for (const schema::SparseLevel *from : items(source.levels())) {
    if (from->format() != 0 && from->format() != 1)
      return refuse(location, "sparse format " + Twine(int(from->format())));
    if (failed(checkKnownFields(from, schema::SparseLevel::VT_INDICES,
                                "a sparse dimension", location)))
      return failure();
    Sparsity::Level &level = sparsity.levels.emplace_back();
    level.isCompressed = from->format();
    level.size = from->size();
    if (level.isCompressed) {
      level.segments = readList(from->segments_type(), from->segments());
      level.indices = readList(from->indices_type(), from->indices());
    }
  }
  return sparsity;
}

/// In the narrowest type that holds the values.
static std::pair<schema::IndexList, flatbuffers::Offset<void>>
writeList(const std::vector<int32_t> &values,
          flatbuffers::FlatBufferBuilder &builder) {
  auto as = [&]<typename T>(T) {
    return builder.CreateVector(std::vector<T>(values.begin(), values.end()));
  };
  int32_t largest = values.empty() ? 0 : *llvm::max_element(values);
  if (largest <= UINT8_MAX)
    return {schema::IndexList_Uint8List,
            schema::CreateUint8List(builder, as(uint8_t())).Union()};
  if (largest <= UINT16_MAX)
    return {schema::IndexList_Uint16List,
            schema::CreateUint16List(builder, as(uint16_t())).Union()};
  return {schema::IndexList_Int32List,
          schema::CreateInt32List(builder, as(int32_t())).Union()};
}

flatbuffers::Offset<schema::SparseLayout>
writeSparsity(const Sparsity &sparsity,
              flatbuffers::FlatBufferBuilder &builder) {
  std::vector<flatbuffers::Offset<schema::SparseLevel>> levels;
  for (const Sparsity::Level &level : sparsity.levels) {
    if (!level.isCompressed) {
      levels.push_back(
          schema::CreateSparseLevel(builder, /*format=*/0, level.size));
      continue;
    }
    auto [segmentsKind, segments] = writeList(level.segments, builder);
    auto [indicesKind, indices] = writeList(level.indices, builder);
    levels.push_back(schema::CreateSparseLevel(builder, /*format=*/1,
                                               level.size, segmentsKind,
                                               segments, indicesKind, indices));
  }
  return schema::CreateSparseLayoutDirect(builder, &sparsity.order,
                                          &sparsity.blockMap, &levels);
}

} // namespace mlird::tflite::file
