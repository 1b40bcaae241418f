//===- Record.h - Values with numbered fields -------------------*- C++ -*-===//
//
// A field holds a tensor, an optional tensor or another record. Where paths
// meet, the record gets the fields of all of them. A tensor that the path taken
// did not have is then absent, and a record is empty. So one path can leave
// open what only another one knows, such as the rank of a list's items.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_LOWERING_BUILDERS_RECORD_H
#define MLIRD_PASSES_LOWERING_BUILDERS_RECORD_H

#include "passes/lowering/Builders/Bundle.h"

#include "llvm/ADT/MapVector.h"

namespace mlird::lowering {

inline bool isRecord(const Tensor &x) {
  return getBundleKind(x) == Bundle::Kind::Record;
}

struct Record {
  /// An omitted value gives an empty record. Any other must be a record.
  static Record open(Emitter &b, const Tensor &x);
  Tensor close(Emitter &b) const;

  llvm::SmallMapVector<int64_t, Tensor, 4> fields;
};

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_BUILDERS_RECORD_H
