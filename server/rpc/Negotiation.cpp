//===- Negotiation.cpp - Asking for what the server lacks -----------------===//

#include "server/rpc/Negotiation.h"

using namespace mlird;
using namespace mlird::server;
using absl::InvalidArgumentError;

absl::StatusOr<Negotiation> Negotiation::begin(const v1::CompileRequest &first,
                                               const Caller &caller,
                                               const Peer &peer,
                                               CancelCheck isCancelled) {
  constexpr size_t smallestStoreKey = 16;
  // Below this, no sum of sizes overflows.
  constexpr uint64_t absurdSize = 1ull << 48;
  if (peer.sendWanted ? !first.input().empty() || !first.files().empty()
                      : !first.stored_files().empty())
    return InvalidArgumentError(
        "`stored_files` is for NegotiatedCompile, whose first "
        "message has no `input` and no `files`");
  if (size_t(first.stored_files_size()) > maxFilesInRequest + 1)
    return InvalidArgumentError(
        absl::StrCat("a request holds at most ", maxFilesInRequest, " files"));
  Negotiation negotiation(peer);
  negotiation.isCancelled = std::move(isCancelled);
  negotiation.choice = first.toolchain();
  negotiation.user = caller.user;
  if (caller.isAuthenticated())
    negotiation.fileOwner = "user " + caller.user.credential;
  else if (first.store_key().size() >= smallestStoreKey)
    negotiation.fileOwner = "key " + first.store_key();
  for (const v1::StoredFile &file : first.stored_files()) {
    if (!Digest::isHex(file.digest()))
      return InvalidArgumentError(
          "a stored file's `digest` is 64 lowercase hexadecimal digits");
    negotiation.named.push_back(file);
    negotiation.size += std::min(file.size(), absurdSize);
  }
  return negotiation;
}

FileStore::Fill Negotiation::makeFill(v1::Wanted wanted, uint64_t size) const {
  return [=, this](int descriptor) -> absl::Status {
    peer.sendWanted(wanted);
    for (uint64_t written = 0; written < size;) {
      MLIRD_ASSIGN_OR_RETURN(const v1::CompileRequest *piece, peer.receive());
      if (!piece)
        return absl::CancelledError("the upload broke off");
      const std::string &bytes = piece->upload();
      written += bytes.size();
      if (bytes.empty() || written > size ||
          RequestBuilder::measure(*piece) != 0)
        return InvalidArgumentError(
            "an upload does not have the size that the request names");
      if (!writeAll(descriptor, bytes).ok())
        return systemError("cannot store an upload");
    }
    return absl::OkStatus();
  };
}

absl::StatusOr<ChosenToolchain>
Negotiation::chooseToolchain(Toolchains &toolchains) const {
  FileStore::Fill fill;
  if (peer.sendWanted) {
    v1::Wanted wanted;
    wanted.set_worker(true);
    fill = makeFill(wanted, choice.worker_size());
  }
  return toolchains.choose(choice, user, fill, isCancelled);
}

absl::StatusOr<uint64_t> Negotiation::obtainFiles(FileStore &store,
                                                  Scheduler::Ticket &ticket) {
  uint64_t bytesInMemory = 0;
  v1::Wanted wanted;
  for (const v1::StoredFile &file : named) {
    wanted.set_stored_file(obtained.size());
    FileStore::Fill fill = makeFill(wanted, file.size());
    FileStore::Key key = {FileStore::Kind::Input, fileOwner, file.digest(),
                          file.size(), file.name()};
    absl::StatusOr<std::optional<StoredFile>> found = std::nullopt;
    if (!fileOwner.empty())
      found = store.obtain(key, fill, isCancelled);
    if (absl::IsOutOfRange(found.status()) ||
        absl::IsResourceExhausted(found.status()))
      found = std::nullopt;
    MLIRD_ASSIGN_OR_RETURN(std::optional<StoredFile> stored, found);
    if (!stored) {
      MLIRD_RETURN_IF_ERROR(ticket.reserve(bytesInMemory += file.size()));
      MLIRD_ASSIGN_OR_RETURN(stored, FileStore::holdInMemory(key, fill));
    }
    // The limit on the input went by what the request said.
    if (stored->size != file.size())
      return InvalidArgumentError(
          "a stored file does not have the size that the request names");
    obtained.push_back(*std::move(stored));
  }
  wanted.set_rest(true);
  if (peer.sendWanted)
    peer.sendWanted(wanted);
  return bytesInMemory;
}

absl::Status Negotiation::addFilesTo(RequestBuilder &builder) const {
  for (size_t i = 0; i < named.size(); ++i)
    MLIRD_RETURN_IF_ERROR(builder.addStored(named[i].name(), obtained[i]));
  return absl::OkStatus();
}
