//===- ConfigFile.h - Settings in TOML --------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_CONFIGFILE_H
#define MLIRD_CLIENT_CONFIGFILE_H

#include "client/Settings.h"

namespace mlird::client {

/// Paths in the file are relative to its folder. An unknown key is an error.
absl::StatusOr<SettingValues> readConfigFile(const std::filesystem::path &path);

} // namespace mlird::client

#endif // MLIRD_CLIENT_CONFIGFILE_H
