//===- Evidence.cpp - The folder that a difference leaves -----------------===//

#include "client/mlird/check/Evidence.h"

#include "client/common/OutputFile.h"
#include "client/lib/ShellWord.h"
#include "client/mlird/check/Command.h"

#include <sys/stat.h>

using namespace mlird;
using namespace mlird::client;

namespace fs = std::filesystem;

static absl::Status cannotMake(const fs::path &path,
                               const std::error_code &error) {
  return absl::UnknownError("cannot create '" + path.string() +
                            "': " + error.message());
}

/// Gives `wanted` if that is new or empty, and otherwise a new folder in it.
static absl::StatusOr<fs::path> claimFolder(const fs::path &wanted) {
  std::error_code error;
  if (!wanted.empty()) {
    if (fs::create_directories(wanted, error); error)
      return cannotMake(wanted, error);
    if (fs::is_empty(wanted, error))
      return wanted;
  }
  for (int number = 1;; ++number) {
    fs::path folder =
        wanted /
        (number == 1 ? "mlird-check" : absl::StrCat("mlird-check-", number));
    if (mkdir(folder.c_str(), 0777) == 0)
      return folder;
    if (errno != EEXIST)
      return cannotMake(folder, {errno, std::generic_category()});
  }
}

static absl::Status writeCopy(const InputFile &file, const fs::path &path) {
  if (file.path.empty())
    return writeOutput(path, file.content);
  MLIRD_ASSIGN_OR_RETURN(std::string content, readFile(file.path));
  return writeOutput(path, content);
}

absl::StatusOr<Evidence> client::leaveEvidence(const Arguments &arguments,
                                               const Snapshots &snapshots,
                                               const Verdict &verdict,
                                               bool showsAlone) {
  MLIRD_ASSIGN_OR_RETURN(fs::path folder, claimFolder(arguments.outputFolder));
  MLIRD_RETURN_IF_ERROR(writeCalls(folder / "calls.json", verdict.calls));
  if (std::optional<InputFile> constants = snapshots.getConstants())
    MLIRD_RETURN_IF_ERROR(writeCopy(*constants, folder / constants->name));

  bool blamesPasses = verdict.after > verdict.before;
  if (blamesPasses) {
    MLIRD_RETURN_IF_ERROR(
        writeOutput(folder / "before.mlir", snapshots.getText(verdict.before)));
    MLIRD_RETURN_IF_ERROR(
        writeOutput(folder / "after.mlir", snapshots.getText(verdict.after)));
  }
  size_t first = snapshots.getFirst();
  Task task =
      snapshots.makeStretch(showsAlone ? verdict.before : first, verdict.after);
  fs::path input = folder / (showsAlone ? "before.mlir" : "input.mlir");
  if (!showsAlone) {
    MLIRD_RETURN_IF_ERROR(writeOutput(input, task.input.content));
    if (blamesPasses) {
      // Later passes load dialects, which may change what earlier ones do.
      task.record = snapshots.getTask().record;
    }
  }

  CheckCommandLine command(input);
  if (blamesPasses)
    command.add("-p", task.record.pipeline);
  const v1::CompileOptions &options = task.record.options;
  if (auto script = std::ranges::find(
          task.record.files, options.transform_script(), &InputFile::name);
      script != task.record.files.end()) {
    MLIRD_RETURN_IF_ERROR(writeCopy(*script, folder / "script.mlir"));
    command.add("--transform", folder / "script.mlir");
  }
  command.add("--calls", folder / "calls.json");
  // A reproducer may have recorded it.
  if (!verdict.passCount && arguments.values.targetCpu.empty())
    command.add("--target-cpu", options.target_cpu());
  command.addConditions(arguments);
  std::string text = command.getText();
  if (options.allow_unregistered_dialects())
    text += " --allow-unregistered-dialect";

  std::error_code ignored;
  fs::path file = folder / "repeat.sh";
  MLIRD_RETURN_IF_ERROR(writeOutput(
      file, "#!/bin/sh\ncd " + quoteForShell(fs::current_path(ignored)) +
                " || exit\nexec " + text + " \"$@\"\n"));
  fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add, ignored);
  return Evidence{folder, text};
}
