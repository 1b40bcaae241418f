//===- Trust.h - Which projects' config files the user trusts ---*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_TRUST_H
#define MLIRD_CLIENT_LIB_TRUST_H

#include "client/lib/ConfigFile.h"

namespace mlird::client {

/// Whether the user trusted this content in this folder, along with what the
/// file's tls-ca now holds.
bool isTrusted(const ConfigFile &file);

/// Replaces any earlier record for the file's folder. Gives the record's path.
absl::StatusOr<std::filesystem::path> recordTrust(const ConfigFile &file);

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_TRUST_H
