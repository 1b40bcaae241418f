//===- User.h - Who has made a call -----------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_USER_H
#define MLIRD_SERVER_REQUEST_USER_H

#include <string>

namespace mlird::server {

/// Both fields are empty on a server that authenticates nobody.
struct User {
  /// Of the token or the certificate. Another may have it too, or get it later.
  std::string name;
  /// The digest of the token or the certificate, which owns what it uploads.
  std::string credential;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_USER_H
