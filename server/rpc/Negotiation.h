//===- Negotiation.h - Asking for what the server lacks ---------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_NEGOTIATION_H
#define MLIRD_SERVER_RPC_NEGOTIATION_H

#include "server/rpc/Peer.h"
#include "server/scheduling/Scheduler.h"
#include "server/toolchains/Toolchains.h"

namespace mlird::server {

/// The start of NegotiatedCompile. Uploads come in the call that needs them, so
/// no proxy can part the two. In other calls, it asks for nothing.
class Negotiation {
public:
  /// Checks the call's first message, and keeps what it names.
  static absl::StatusOr<Negotiation> begin(const v1::CompileRequest &first,
                                           const Caller &caller,
                                           const Peer &peer,
                                           CancelCheck isCancelled);

  /// The size of the stored files together.
  uint64_t getSize() const { return size; }

  absl::StatusOr<ChosenToolchain> chooseToolchain(Toolchains &toolchains) const;

  /// Gets each stored file, and then asks for the rest of the request. A file
  /// that the store cannot take is held in memory for this call, on its
  /// `ticket`. Returns the size of those.
  absl::StatusOr<uint64_t> obtainFiles(FileStore &store,
                                       Scheduler::Ticket &ticket);

  absl::Status addFilesTo(RequestBuilder &builder) const;

private:
  Negotiation(const Peer &peer) : peer(peer) {}

  /// Returns a function that asks for a file, and writes what comes.
  FileStore::Fill makeFill(v1::Wanted wanted, uint64_t size) const;

  const Peer &peer;
  CancelCheck isCancelled;
  v1::ToolchainChoice choice;
  User user;
  /// Empty if the files may be kept for nobody.
  std::string fileOwner;
  std::vector<v1::StoredFile> named;
  std::vector<StoredFile> obtained;
  uint64_t size = 0;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_NEGOTIATION_H
