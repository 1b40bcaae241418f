//===- Locations.cpp - Where each node comes from -------------------------===//

#include "passes/tf/Format/Locations.h"

#include "llvm/ADT/STLExtras.h"

using namespace mlir;

namespace mlird::tf::importer {

static constexpr StringLiteral debugInfoName =
    "debug/saved_model_debug_info.pb";

Locations::Locations(const Folder &folder) : graphFile(folder.locate()) {
  std::optional<StringRef> content = folder.readIfPresent(debugInfoName);
  if (!content)
    return;
  WireReader wire(*content);
  readDebugInfo(wire);
  if (wire.getError().empty())
    return;
  frames.clear();
  emitWarning(folder.locate(debugInfoName))
      << "the file " << wire.getError()
      << ", so messages will not name lines of Python";
}

static bool isUsersFile(StringRef file) {
  static constexpr StringLiteral folders[] = {
      "/tensorflow/python/", "/tensorflow/core/", "/tensorflow_core/",
      "/keras/src/",         "/tf_keras/src/",    "-packages/keras/"};
  return !file.starts_with("<frozen") &&
         llvm::none_of(folders,
                       [&](StringRef folder) { return file.contains(folder); });
}

void Locations::readDebugInfo(WireReader &wire) {
  // An id is a number of eight bytes, which is only ever compared.
  constexpr size_t idSize = 8;
  using Entries = std::vector<std::pair<StringRef, Field>>;
  Entries listedTraces, frameIds, traceIds, names;
  auto into = [&](Entries &entries) {
    return [&](const Field &entry) {
      Field key = {}, value = {0, protobuf::WireType::Bytes, ""};
      decodeFields(wire, entry, at(1, key), at(2, value));
      entries.emplace_back(key.bytes, value);
    };
  };
  decodeFile(wire, at(1, files), at(2, into(listedTraces)),
             at(4, into(frameIds)), at(5, into(names)), at(6, into(traceIds)));

  auto isOwn = llvm::map_to_vector(files, isUsersFile);
  auto decodeOwnFrame = [&](const Field &field) -> std::optional<Frame> {
    Frame frame;
    decodeFields(wire, field, at(1, frame.file), at(2, frame.line),
                 at(3, frame.column));
    if (uint64_t(frame.file) >= files.size() || !isOwn[frame.file] ||
        frame.line <= 0)
      return std::nullopt;
    return frame;
  };

  // In older files a trace lists its frames, the innermost first.
  for (const auto &[name, trace] : listedTraces)
    decodeFields(wire, trace, at(1, [&](const Field &field) {
                   if (std::optional<Frame> frame = decodeOwnFrame(field))
                     frames.try_emplace(name, *frame);
                 }));

  // In newer ones it lists their ids, the innermost last.
  DenseMap<StringRef, Frame> ownFrames, innermost;
  for (const auto &[id, field] : frameIds)
    if (std::optional<Frame> frame = decodeOwnFrame(field))
      ownFrames[id] = *frame;
  for (const auto &[id, trace] : traceIds)
    decodeFields(wire, trace, at(2, [&](const Field &field) {
                   for (StringRef ids = field.bytes; !ids.empty();
                        ids = ids.substr(idSize))
                     if (auto own = ownFrames.find(ids.take_front(idSize));
                         own != ownFrames.end())
                       innermost[id] = own->second;
                 }));
  for (const auto &[name, id] : names)
    if (auto found = innermost.find(id.bytes); found != innermost.end())
      frames[name] = found->second;
}

Location Locations::locate(StringRef node, StringRef function) const {
  MLIRContext *context = graphFile.getContext();
  std::string key = (node + "@" + function).str();
  Location place = graphFile;
  // Python counts columns from 0.
  if (auto found = frames.find(key); found != frames.end())
    place = FileLineColLoc::get(
        context, files[found->second.file], found->second.line,
        static_cast<unsigned>(found->second.column) + 1);
  return NameLoc::get(
      StringAttr::get(context, function.empty() ? node : StringRef(key)),
      place);
}

} // namespace mlird::tf::importer
