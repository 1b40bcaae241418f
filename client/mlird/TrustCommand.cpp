//===- TrustCommand.cpp - mlird trust -------------------------------------===//

#include "client/common/GitHubLog.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/lib/Trust.h"
#include "client/mlird/Commands.h"
#include "support/Text.h"

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

/// Gives what to tell the user.
static absl::StatusOr<std::string> trust(const std::string &folder) {
  std::error_code ignored;
  fs::path start = fs::canonical(folder, ignored);
  if (!fs::is_directory(start, ignored))
    return absl::NotFoundError("'" + folder +
                               "' is not a folder; name the one that holds "
                               "the .mlird.toml");
  std::optional<fs::path> path = findProjectFile(start);
  if (!path)
    return absl::NotFoundError("there is no .mlird.toml in or above '" +
                               start.string() +
                               "'; name the folder that holds it");
  MLIRD_ASSIGN_OR_RETURN(ConfigFile file, readConfigFile(*path));
  MLIRD_RETURN_IF_ERROR(checkProjectFile(file));
  MLIRD_ASSIGN_OR_RETURN(fs::path record, recordTrust(file));

  std::string text;
  auto addLine = [&](const std::string &line) {
    text += defuseCommands(toPrintableLine(line)) + "\n";
  };
  addLine("trusted " + path->string());
  for (const auto &[name, value] : file.values)
    addLine("  " + name + " = " + (name == "token" ? "(not shown)" : value));
  if (file.values.contains("server"))
    addLine("Its server gets your files and your token.");
  if (file.values.contains("worker"))
    addLine("Its worker is a program that runs as you.");
  addLine("To take this back, remove " + record.string());
  return text;
}

int client::runTrust(const Arguments &arguments) {
  absl::StatusOr<std::string> text = trust(arguments.folder);
  absl::Status status = text.ok() ? writeOutput("-", *text) : text.status();
  return status.ok() ? ExitDone : fail(status, ExitErrors);
}
