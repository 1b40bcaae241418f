//===- Peer.h - The other end of a compile call -----------------*- C++ -*-===//

#ifndef MLIRD_SERVER_RPC_PEER_H
#define MLIRD_SERVER_RPC_PEER_H

#include "server/request/Request.h"
#include "server/request/User.h"

namespace mlird::server {

/// Who is calling.
struct Caller {
  /// Empty unless it is authenticated. Anyone can claim an address.
  User user;
  /// Set if it is not.
  std::string address;

  bool isAuthenticated() const { return !user.credential.empty(); }
};

/// How a call hears from its client, and speaks to it ahead of the reply.
struct Peer {
  /// Returns the next message, or null after the last. It replaces the one
  /// before.
  std::function<absl::StatusOr<const v1::CompileRequest *>()> receive;
  SendStep sendStep;
  /// Null unless the call is NegotiatedCompile.
  std::function<void(const v1::Wanted &)> sendWanted;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_RPC_PEER_H
