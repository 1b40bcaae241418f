//===- ConfigFile.h - Settings in TOML --------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_CONFIGFILE_H
#define MLIRD_CLIENT_LIB_CONFIGFILE_H

#include "client/lib/Settings.h"

namespace mlird::client {

struct ConfigFile {
  std::filesystem::path path;
  /// The bytes that `values` came from.
  std::string content;
  SettingValues values;
};

/// Paths in the file are relative to its folder. An unknown key is an error.
absl::StatusOr<ConfigFile> readConfigFile(const std::filesystem::path &path);

/// Gives the nearest .mlird.toml at or above the folder `start`.
std::optional<std::filesystem::path>
findProjectFile(const std::filesystem::path &start);

/// Refuses what a project's file may not hold, even if it is trusted.
absl::Status checkProjectFile(const ConfigFile &file);

/// Gives the folder of the user's own config file and records of trust.
std::optional<std::filesystem::path> findConfigFolder();

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_CONFIGFILE_H
