//===- Schema.h - Access to the tables of a file ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_FORMAT_SCHEMA_H
#define MLIRD_PASSES_TFLITE_FORMAT_SCHEMA_H

#include "passes/tflite/Format/Schema.h.inc"

#include "mlir/IR/Diagnostics.h"

namespace mlird::tflite::file {

inline constexpr uint32_t schemaVersion = 3;
/// The tensor index of an operand that is left out.
inline constexpr int32_t absent = -1;

/// The elements of a vector field, which may be missing.
template <typename T>
auto items(const flatbuffers::Vector<T> *vector) {
  llvm::SmallVector<typename flatbuffers::Vector<T>::return_type> result;
  for (uint32_t i = 0; vector && i < vector->size(); ++i)
    result.push_back(vector->Get(i));
  return result;
}

/// The bytes of a string or byte vector, which may be missing.
template <typename T>
llvm::StringRef bytesOf(const flatbuffers::Vector<T> *v) {
  return v ? llvm::StringRef(reinterpret_cast<const char *>(v->Data()),
                             v->size())
           : "";
}

/// Where a table's vtable has the given field.
inline flatbuffers::voffset_t slotOf(size_t field) {
  return flatbuffers::FieldIndexToOffset(field);
}

inline mlir::LogicalResult refuse(mlir::Location location,
                                  const llvm::Twine &feature) {
  return mlir::emitError(location) << "unsupported TFLite feature: " << feature;
}

/// The number of a verified table's first field after `lastSlot`, if it has
/// one.
inline std::optional<unsigned> findUnknownField(const void *table,
                                                unsigned lastSlot) {
  const auto *fields = static_cast<const flatbuffers::Table *>(table);
  unsigned end = flatbuffers::ReadScalar<uint16_t>(fields->GetVTable());
  for (unsigned slot = lastSlot + 2; slot < end; slot += 2)
    if (fields->CheckField(slot))
      return slot / 2 - 2;
  return std::nullopt;
}

/// Refuses such a field, since a newer schema may give it any meaning.
inline mlir::LogicalResult checkKnownFields(const void *table,
                                            unsigned lastSlot,
                                            const llvm::Twine &what,
                                            mlir::Location location) {
  if (std::optional<unsigned> field = findUnknownField(table, lastSlot))
    return refuse(location,
                  "unknown field " + llvm::Twine(*field) + " of " + what);
  return mlir::success();
}

} // namespace mlird::tflite::file

#endif // MLIRD_PASSES_TFLITE_FORMAT_SCHEMA_H
