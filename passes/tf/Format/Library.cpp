//===- Library.cpp - The ops and functions that nodes name ----------------===//

#include "passes/tf/Format/Library.h"

#include "passes/tf/Format/Limits.h"
#include "passes/tf/Format/OpTable.h"

using namespace mlir;

namespace mlird::tf::importer {

const FunctionDef *Library::findFunction(StringRef name) {
  auto encoded = meta.functions.find(name);
  if (encoded == meta.functions.end())
    return nullptr;
  auto [entry, isNew] = functions.try_emplace(encoded->first);
  if (isNew)
    decode(wire, encoded->second, entry->second);
  return &entry->second;
}

const OpDef *Library::findOp(StringRef name) {
  if (const FunctionDef *function = findFunction(name))
    return &function->signature;
  auto [entry, isNew] = ops.try_emplace(name);
  std::optional<OpDef> &op = entry->second;
  if (isNew) {
    op = findInOpTable(name);
    if (auto encoded = meta.opDefs.find(name);
        !op && encoded != meta.opDefs.end())
      decode(wire, encoded->second, op.emplace());
  }
  return op ? &*op : nullptr;
}

LogicalResult checkWire(const WireReader &wire, const Folder &folder) {
  if (wire.getError().empty())
    return success();
  return folder.emitError() << "the SavedModel's graph " << wire.getError()
                            << "; copy the whole folder again";
}

LogicalResult Library::checkDecoded() const { return checkWire(wire, folder); }

LogicalResult Library::grow(uint64_t size) {
  totalSize = llvm::SaturatingAdd(totalSize, size);
  if (totalSize <= maxGraphSize)
    return success();
  return folder.emitError()
         << "the signatures have more than the limit of " << maxGraphSize
         << " nodes, inputs and outputs; save the model with fewer of them";
}

} // namespace mlird::tf::importer
