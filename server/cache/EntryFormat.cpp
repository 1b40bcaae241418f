//===- EntryFormat.cpp - A cached reply, as stored bytes ------------------===//

#include "server/cache/EntryFormat.h"

#include "support/Digest.h"

#include <cstring>

using namespace mlird;
using namespace mlird::server;

static constexpr char formatVersion[] = "mlird cache entry 2";

std::vector<Bytes> server::encodeEntry(const std::string &key,
                                       const Reply &reply) {
  std::vector<Bytes> pieces(1);
  Digest digest;
  digest.add(formatVersion).add(key);
  auto addField = [&](const Bytes &field) {
    uint64_t size = field.size();
    pieces.emplace_back(
        std::string(reinterpret_cast<char *>(&size), sizeof size));
    digest.add(pieces.back().view()).add(field.view());
    pieces.push_back(field);
  };
  addField(Bytes(reply.summary.SerializeAsString()));
  addField(reply.output);
  addField(reply.standardOutput);
  addField(reply.standardError);
  for (const Reply::File &file : reply.files) {
    addField(Bytes(file.name));
    addField(file.content);
  }
  pieces.front() = Bytes(digest.finish());
  return pieces;
}

std::optional<Reply> server::decodeEntry(const std::string &key,
                                         const Bytes &entry) {
  std::string_view bytes = entry.view();
  if (bytes.size() < Digest::size ||
      !bytes.starts_with(Digest()
                             .add(formatVersion)
                             .add(key)
                             .add(bytes.substr(Digest::size))
                             .finish()))
    return std::nullopt;

  std::vector<Bytes> fields;
  for (uint64_t offset = Digest::size, size; offset < bytes.size();) {
    if (bytes.copy(reinterpret_cast<char *>(&size), sizeof size, offset) !=
        sizeof size)
      return std::nullopt;
    std::optional<Bytes> field = entry.slice(offset + sizeof size, size);
    if (!field)
      return std::nullopt;
    fields.push_back(*field);
    offset += sizeof size + size;
  }

  constexpr size_t fixedFields = 4;
  Reply reply;
  if (fields.size() < fixedFields || fields.size() % 2 != 0 ||
      !reply.summary.ParseFromArray(fields[0].view().data(), fields[0].size()))
    return std::nullopt;
  reply.output = fields[1];
  reply.standardOutput = fields[2];
  reply.standardError = fields[3];
  for (size_t i = fixedFields; i < fields.size(); i += 2)
    reply.files.push_back({std::string(fields[i].view()), fields[i + 1]});
  reply.cacheable = true;
  return reply;
}
