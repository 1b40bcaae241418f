//===- Launcher.cpp - mlird-launcher's short errands ----------------------===//

#include "server/jobs/Launcher.h"

#include "support/Bytes.h"
#include "support/Spawn.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;

std::string server::getLauncherPath() {
  return getSiblingProgram("mlird-launcher");
}

/// Returns what it printed, which is the error if it failed.
static absl::StatusOr<std::string>
runLauncher(std::vector<std::string> arguments) {
  constexpr size_t maxOutputSize = 1 << 20;
  arguments.insert(arguments.begin(), server::getLauncherPath());
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor output, createMemoryFile("launcher"));
  MLIRD_ASSIGN_OR_RETURN(
      pid_t child, spawnDetached({.arguments = arguments,
                                  .environment = std::vector<std::string>(),
                                  .standardError = output.get()}));
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  lseek(output.get(), 0, SEEK_SET);
  MLIRD_ASSIGN_OR_RETURN(std::string text,
                         readAll(output.get(), maxOutputSize));
  if (status == 0)
    return text;
  absl::StripAsciiWhitespace(&text);
  return absl::UnavailableError(text.empty() ? "mlird-launcher has died"
                                             : text);
}

absl::Status server::checkLauncher() {
  return runLauncher({"--check"}).status();
}

std::vector<std::string>
server::findFunctionsConfined(const std::string &program,
                              std::span<const uint64_t> addresses) {
  std::vector<std::string> arguments = {"--symbolize", program};
  for (uint64_t address : addresses)
    arguments.push_back(absl::StrCat(address));
  std::vector<std::string> names =
      absl::StrSplit(runLauncher(arguments).value_or(""), '\n');
  names.resize(addresses.size());
  return names;
}
