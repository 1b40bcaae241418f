//===- WorkerEnvironment.cpp - An installed worker's variables ------------===//

#include "server/jobs/WorkerEnvironment.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include <filesystem>
#include <map>
#include <regex>
#include <unistd.h>

using Variables = std::map<std::string, std::string>;

static bool isForInstrumentation(const std::string &name) {
  return name.ends_with("SAN_OPTIONS") ||
         name.ends_with("SAN_SYMBOLIZER_PATH") ||
         name.starts_with("GCOV_PREFIX") || name == "LLVM_PROFILE_FILE" ||
         name == "PATH";
}

/// Only with %m in its name is a profile locked and added to. Any other would
/// be emptied by each start of the worker, and garbled by concurrent jobs.
static std::string makeProfileAddUp(const std::string &pattern) {
  // With %c, the worker and its jobs would share the counters that a job
  // resets.
  std::filesystem::path path = absl::StrReplaceAll(pattern, {{"%c", ""}});
  if (!std::regex_search(path.string(), std::regex("%[0-9]*m")))
    path.replace_filename(path.stem().string() + "-%m" +
                          path.extension().string());
  return path;
}

static void addDefaults(const std::string &program, Variables &variables) {
  // Of two values for one option, the later wins. MLIR's allocators poison
  // memory in instrumented code, which uninstrumented code does not undo.
  variables["ASAN_OPTIONS"].insert(0, "allow_user_poisoning=0:detect_leaks=0:");
  variables["UBSAN_OPTIONS"].insert(0, "print_stacktrace=1:");
  // The usual default is in the current folder, which a job does not keep.
  std::string &profile = variables["LLVM_PROFILE_FILE"];
  std::error_code ignored;
  profile = makeProfileAddUp(std::filesystem::absolute(
      profile.empty() ? program + ".profraw" : profile, ignored));
}

std::vector<std::string>
mlird::server::getWorkerEnvironment(const std::string &program,
                                    bool forInstrumentation) {
  Variables variables;
  for (char **entry = environ; *entry; ++entry) {
    std::pair<std::string, std::string> variable =
        absl::StrSplit(*entry, absl::MaxSplits('=', 1));
    // A team's worker may need the first to find its libraries.
    if (variable.first == "LD_LIBRARY_PATH" ||
        (forInstrumentation && isForInstrumentation(variable.first)))
      variables.insert(std::move(variable));
  }
  if (forInstrumentation)
    addDefaults(program, variables);
  std::vector<std::string> entries;
  for (const auto &[name, value] : variables)
    entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}
