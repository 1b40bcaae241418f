//===- EntryFormat.h - A cached reply, as stored bytes ----------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_ENTRYFORMAT_H
#define MLIRD_SERVER_CACHE_ENTRYFORMAT_H

#include "server/request/Reply.h"

namespace mlird::server {

/// An entry is a SHA-256 digest, then fields that each have a 64-bit length:
/// the summary, the output, the two streams, and each file's name and content.
/// The digest covers the format's version, the key and the fields, so an entry
/// that is damaged, misplaced or of another version cannot be misread.
///
/// Gives the pieces to write one after another. They share the reply's data.
std::vector<Bytes> encodeEntry(const std::string &key, const Reply &reply);

std::optional<Reply> decodeEntry(const std::string &key, const Bytes &entry);

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_ENTRYFORMAT_H
