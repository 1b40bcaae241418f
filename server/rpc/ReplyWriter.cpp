//===- ReplyWriter.cpp - A reply, cut into messages -----------------------===//

#include "server/rpc/ReplyWriter.h"

using namespace mlird;

bool server::writeReply(
    const Reply &reply, const v1::CompileResult &result, size_t chunkSize,
    const std::function<bool(v1::CompileResponse &)> &send) {
  v1::CompileResponse piece;
  size_t filled = 0;
  bool connected = true;
  auto added = [&](size_t size) {
    filled += size;
    if (filled < chunkSize)
      return;
    connected = connected && send(piece);
    piece.Clear();
    filled = 0;
  };
  // `getField` is asked again for each piece.
  auto addBytes = [&](const Bytes &bytes, auto getField) {
    std::string_view rest = bytes.view();
    do {
      std::string_view part = rest.substr(0, chunkSize - filled);
      rest.remove_prefix(part.size());
      getField()->append(part);
      bytes.release(part);
      added(part.size());
    } while (connected && !rest.empty());
  };

  piece.set_output_size(reply.output.size());
  for (const v1::Diagnostic &diagnostic : reply.summary.diagnostics()) {
    *piece.add_diagnostics() = diagnostic;
    added(piece.diagnostics().rbegin()->ByteSizeLong());
  }
  addBytes(reply.standardError, [&] { return piece.mutable_standard_error(); });
  addBytes(reply.standardOutput,
           [&] { return piece.mutable_standard_output(); });
  addBytes(reply.output, [&] { return piece.mutable_output(); });
  for (const Reply::File &file : reply.files) {
    addBytes(file.content, [&] {
      v1::File *part = piece.add_files();
      part->set_name(file.name);
      return part->mutable_content();
    });
    added(file.name.size());
  }
  *piece.mutable_result() = result;
  return connected && send(piece);
}
