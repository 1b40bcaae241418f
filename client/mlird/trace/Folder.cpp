//===- Folder.cpp - The files of a trace ----------------------------------===//

#include "client/mlird/trace/Folder.h"

#include "proto/TraceSteps.h"
#include "support/FileDescriptor.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

#include <fcntl.h>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

static constexpr char listName[] = ".mlird-trace";
static constexpr size_t maxPassNameSize = 80;

static absl::Status cannot(const char *verb, const fs::path &path,
                           const std::string &reason) {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot ", verb, " '", path.string(), "': ", reason));
}

std::vector<fs::path> TraceFolder::listOwnFiles() const {
  std::vector<std::string> names = absl::StrSplit(
      readFile(path / listName).value_or(""), '\n', absl::SkipEmpty());
  std::vector<fs::path> files;
  for (const std::string &name : names)
    if (name.find('/') == name.npos && !name.starts_with('.'))
      files.push_back(path / name);
  return files;
}

absl::Status TraceFolder::create() const {
  std::error_code error;
  if (fs::create_directories(path, error); error)
    return cannot("make the folder", path, error.message());
  return absl::OkStatus();
}

absl::Status TraceFolder::checkClear() const {
  for (const fs::path &file : listOwnFiles())
    MLIRD_RETURN_IF_ERROR(readFiles.checkOutput("--trace", file));
  return absl::OkStatus();
}

absl::Status TraceFolder::clear() const {
  MLIRD_RETURN_IF_ERROR(checkClear());
  std::error_code error;
  std::vector<fs::path> files = listOwnFiles();
  files.push_back(path / listName);
  for (const fs::path &file : files)
    if (fs::remove(file, error); error)
      return cannot("remove", file, error.message());
  return absl::OkStatus();
}

bool TraceFolder::hasSteps() const {
  std::error_code ignored;
  return std::ranges::any_of(listOwnFiles(), [&](const fs::path &file) {
    return file.filename() != pageName && fs::exists(file, ignored);
  });
}

bool TraceFolder::mayUse(const std::string &name) {
  size_t digits = name.find_first_not_of("0123456789");
  return name == pageName || name == traceConstantsName ||
         (digits >= 3 && digits != name.npos && name[digits] == '-');
}

absl::StatusOr<fs::path> TraceFolder::claim(const std::string &name) const {
  fs::path file = path / name, listPath = path / listName;
  if (std::error_code ignored; fs::exists(fs::symlink_status(file, ignored)))
    return cannot("write", file,
                  "it is not from an earlier trace; move it, or give --trace "
                  "another folder");
  FileDescriptor list(
      open(listPath.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!list || !writeAll(list.get(), name + "\n").ok())
    return systemError("cannot write '", listPath.string(), "'");
  return file;
}

std::string TraceFolder::nameFile(const v1::TraceStep &step) {
  std::string name = step.index() == 0
                         ? "input"
                         : step.pass().name().substr(0, maxPassNameSize);
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c) && c != '-'; }, '_');
  const char *extension = step.ir_size() > 0     ? "mlir"
                          : step.pass().failed() ? "failed"
                                                 : "unchanged";
  return absl::StrFormat("%03d-%s.%s", step.index(), name, extension);
}
