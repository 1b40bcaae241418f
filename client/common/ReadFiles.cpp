//===- ReadFiles.cpp - The files that no output may replace ---------------===//

#include "client/common/ReadFiles.h"

#include "proto/Protocol.h"
#include "support/FileDescriptor.h"

#include "absl/strings/ascii.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;

/// A protobuf has no magic number, but it has a control character by then.
static constexpr size_t headSize = 256;

std::optional<v1::OutputFormat> client::detectFormat(std::string_view content) {
  std::string_view head = content.substr(0, headSize);
  if (head.starts_with("ML\xEFR"))
    return v1::OUTPUT_FORMAT_BYTECODE;
  if (std::ranges::none_of(head, [](char c) {
        return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c);
      }))
    return v1::OUTPUT_FORMAT_MLIR;
  if (head.size() >= 8 && head.substr(4, 4) == "TFL3")
    return v1::OUTPUT_FORMAT_TFLITE;
  return std::nullopt;
}

std::optional<v1::OutputFormat>
client::detectFormatOfFile(const std::string &path) {
  absl::StatusOr<FileDescriptor> file = openFile(path, O_RDONLY);
  absl::StatusOr<std::string> head =
      file.ok() ? readAll(file->get(), headSize) : file.status();
  return head.ok() ? detectFormat(*head) : std::nullopt;
}

void ReadFiles::add(const std::string &path, Role role) {
  bool isStandardInput = path == standardInputName;
  struct stat info;
  if ((isStandardInput ? fstat(STDIN_FILENO, &info)
                       : stat(path.c_str(), &info)) != 0 ||
      !S_ISREG(info.st_mode))
    return;
  Entry entry = {isStandardInput ? "standard input" : "'" + path + "'", role};
  MutexLock lock(mutex);
  Entry &known =
      entries.try_emplace({info.st_dev, info.st_ino}, entry).first->second;
  if (known.role < role)
    known = entry;
}

std::optional<ReadFiles::Entry> ReadFiles::find(const std::string &path) const {
  struct stat info;
  if (path == "-" || stat(path.c_str(), &info) != 0)
    return std::nullopt;
  MutexLock lock(mutex);
  auto entry = entries.find({info.st_dev, info.st_ino});
  return entry == entries.end() ? std::nullopt : std::optional(entry->second);
}

static absl::Status refuse(const std::string &writer, const std::string &path,
                           const std::string &readName, const char *reason) {
  std::string name = "'" + path + "'";
  return absl::AlreadyExistsError(absl::StrCat(
      writer, " would replace ", name,
      name == readName ? "" : " (the same file as " + readName + ")",
      ", which ", reason, "; give ", writer, " another path"));
}

absl::Status ReadFiles::checkOutput(const std::string &writer,
                                    const std::string &path) const {
  std::optional<Entry> entry = find(path);
  if (!entry)
    return absl::OkStatus();
  return refuse(writer, path, entry->name,
                entry->role == Role::Named ? "an option names"
                                           : "the compile reads");
}

absl::Status
ReadFiles::checkResult(const std::string &writer, const std::string &path,
                       std::optional<v1::OutputFormat> format) const {
  std::optional<Entry> entry = find(path);
  if (!entry || entry->role == Role::Named)
    return absl::OkStatus();
  if (entry->role != Role::MainInput || !format)
    return checkOutput(writer, path);
  if (detectFormatOfFile(path) == format)
    return absl::OkStatus();
  return refuse(writer, path, entry->name,
                "is the input, in another format than the result");
}
