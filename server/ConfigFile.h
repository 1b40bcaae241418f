//===- ConfigFile.h - The server's flags in TOML ----------------*- C++ -*-===//

#ifndef MLIRD_SERVER_CONFIGFILE_H
#define MLIRD_SERVER_CONFIGFILE_H

#include "support/Status.h"

#include <vector>

namespace mlird::server {

struct ConfigEntry {
  /// Like "server.toml:3".
  std::string place;
  std::string key;
  /// As it would be written after a flag.
  std::string value;
  bool isBoolean, isList;
};

/// Each value must be a string, a whole number, a boolean or a list of strings,
/// which is joined with commas.
absl::StatusOr<std::vector<ConfigEntry>>
readConfigFile(const std::string &path);

} // namespace mlird::server

#endif // MLIRD_SERVER_CONFIGFILE_H
