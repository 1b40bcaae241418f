//===- FileAccess.cpp - Which files a server may ask for ------------------===//

#include "client/cli/FileAccess.h"

#include "client/cli/LocalFiles.h"
#include "client/cli/OutputFile.h"
#include "proto/Bytes.h"

#include <fcntl.h>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

/// The flags of mlir-opt whose value is a file that it writes.
static constexpr std::string_view outputFlags[] = {
    "info-output-file",         "log-actions-to",
    "mlir-generate-reproducer", "mlir-pass-pipeline-crash-reproducer",
    "profile-actions-to",       "remarks-output-file"};

/// Finds each FILE in "snapshot-op-locations{filename=FILE tag=x}".
static void findSnapshots(std::string_view text, std::vector<fs::path> &files) {
  constexpr std::string_view option = "filename=";
  for (size_t start = text.find("snapshot-op-locations");
       (start = text.find(option, start)) != text.npos;) {
    std::string_view value = text.substr(start += option.size());
    if (value.starts_with('{'))
      files.emplace_back(value.substr(1, value.find('}') - 1));
    else if (value.starts_with('"') || value.starts_with('\''))
      files.emplace_back(value.substr(1, value.find(value[0], 1) - 1));
    else
      files.emplace_back(value.substr(0, value.find_first_of(" }")));
  }
}

FileAccess::FileAccess(std::vector<std::string> given)
    : arguments(std::move(given)) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::string_view argument = arguments[i];
    findSnapshots(argument, outputFiles);
    size_t start = argument.find_first_not_of('-'), equals = argument.find('=');
    if (start == 0 || start == argument.npos)
      continue;
    std::string_view flag = argument.substr(start, equals - start), value;
    if (equals != argument.npos)
      value = argument.substr(equals + 1);
    else if (i + 1 < arguments.size())
      value = arguments[i + 1];

    if (flag == "mlir-print-ir-tree-dir" && !value.empty())
      outputFolders.emplace_back(value);
    else if (flag == "remark-format")
      outputFiles.emplace_back("mlir-remarks." + std::string(value));
    else if (std::ranges::count(outputFlags, flag))
      outputFiles.emplace_back(value);
  }
}

std::vector<InputFile> FileAccess::findNamed(const std::string &name) const {
  std::vector<InputFile> files;
  if (std::ranges::none_of(arguments, [&](const std::string &argument) {
        return containsWord(argument, name);
      }))
    return files;
  std::vector<std::string> paths = {name};
  std::error_code error;
  for (fs::directory_iterator entry(name, error), end; entry != end;
       entry.increment(error))
    if (entry->path().extension() == ".mlir")
      paths.push_back(entry->path());
  // The order is part of the cache's key.
  std::ranges::sort(paths);
  for (const std::string &path : paths)
    if (absl::StatusOr<InputFile> file = prepareInput(path); file.ok())
      files.push_back(*std::move(file));
  return files;
}

static bool mentions(const std::string &path, const std::string &name) {
  absl::StatusOr<FileDescriptor> file = openFile(path, O_RDONLY);
  absl::StatusOr<Bytes> bytes = file.ok() ? Bytes::map(file->get()) : Bytes();
  return bytes.ok() &&
         memmem(bytes->view().data(), bytes->size(), name.data(), name.size());
}

std::vector<InputFile> FileAccess::findBeside(const InputFile &model,
                                              const std::string &name) {
  if (model.path.empty() || !isWithin(name, ".") ||
      name.find('\0') != name.npos)
    return {};
  std::error_code ignored;
  fs::path folder = fs::absolute(model.path, ignored).parent_path();
  fs::path target = fs::canonical(folder / name, ignored);
  // In a download cache, the model and its data are links into one store.
  bool staysInside =
      isWithin(target, fs::canonical(folder, ignored)) ||
      target.parent_path() == fs::canonical(model.path, ignored).parent_path();
  if (!staysInside || !fs::is_regular_file(target, ignored) ||
      !mentions(model.path, name))
    return {};
  return {{.name = name, .path = target}};
}

absl::Status FileAccess::write(const v1::File &file) const {
  fs::path name = file.name();
  if (std::ranges::count(outputFiles, name))
    return writeOutput(name, file.content());
  for (const fs::path &folder : outputFolders) {
    if (!isWithin(name, folder) || file.name().find('\0') != file.name().npos)
      continue;
    // As sent, a name with "link/.." in it would not go where it seems to.
    fs::path path = folder / name.lexically_normal().lexically_relative(
                                 folder.lexically_normal());
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    return writeOutput(path, file.content());
  }
  return absl::PermissionDeniedError(
      "the job made the file '" + file.name() +
      "', which was not written: no flag or option asks for it");
}
