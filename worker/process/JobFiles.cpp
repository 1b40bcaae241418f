//===- JobFiles.cpp - The client's files, as a job sees them --------------===//

#include "worker/process/JobFiles.h"

#include "proto/Protocol.h"
#include "proto/WrittenFiles.h"
#include "support/FileDescriptor.h"
#include "worker/process/Faults.h"

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>

using namespace mlird;
using llvm::StringRef;

// This file uses the *at calls, which LibcRedirect.cpp leaves alone.

/// No name can lead out of the folder:
///   /a/../b -> root/b      a/b -> up0/a/b      ../../a -> up2/a
static std::string toPlace(StringRef name) {
  std::filesystem::path path =
      std::filesystem::path(name.str()).lexically_normal();
  int levelsUp = 0;
  std::string below;
  for (const std::filesystem::path &part : path.relative_path()) {
    if (part == "..")
      ++levelsUp;
    else if (!part.empty() && part != ".")
      below += "/" + part.string();
  }
  return path.is_absolute() ? "root" + below
                            : absl::StrCat("up", levelsUp, below);
}

static FileDescriptor openPlace(const std::string &place, int flags) {
  FileDescriptor file(openat(AT_FDCWD, place.c_str(), flags, 0600));
  if (!file)
    endIfTrouble(errno);
  return file;
}

/// Whether the job needs the file only for itself, as it does the linker's.
static bool isScratch(StringRef place) {
  return place.rsplit('/').second.starts_with("mlird-scratch-");
}

void JobFiles::add(StringRef name, StringRef content) {
  MutexLock lock(mutex);
  carried.emplace(toPlace(name), content);
}

std::optional<StringRef> JobFiles::find(StringRef name) const {
  MutexLock lock(mutex);
  auto entry = carried.find(toPlace(name));
  if (entry == carried.end())
    return std::nullopt;
  return entry->second;
}

std::optional<StringRef> JobFiles::read(StringRef name) {
  if (std::optional<StringRef> content = find(name))
    return content;
  MutexLock lock(mutex);
  missingNames.emplace(toPlace(name), name);
  return std::nullopt;
}

ssize_t JobFiles::readStandardInput(void *bytes, size_t size) {
  std::optional<StringRef> content = read(standardInputName);
  if (!content) {
    errno = ENOENT;
    return -1;
  }
  MutexLock lock(mutex);
  StringRef piece = content->substr(standardInputOffset, size);
  std::ranges::copy(piece, static_cast<char *>(bytes));
  standardInputOffset += piece.size();
  return piece.size();
}

void JobFiles::createParents(StringRef place) {
  for (size_t end = place.find('/'); end != StringRef::npos;
       end = place.find('/', end + 1))
    if (mkdirat(AT_FDCWD, place.take_front(end).str().c_str(), 0700) != 0)
      endIfTrouble(errno);
}

bool JobFiles::placeCarriedFiles(const std::string &place) {
  bool found = false;
  for (auto entry = carried.lower_bound(place);
       entry != carried.end() && entry->first.starts_with(place); ++entry) {
    const auto &[path, content] = *entry;
    if (path.size() > place.size() && path[place.size()] != '/')
      continue;
    found = true;
    if (!hasFolder || !placed.insert(path).second)
      continue;
    createParents(path);
    FileDescriptor file = openPlace(path, O_WRONLY | O_CREAT | O_EXCL);
    // Half a file could give a wrong answer, and that would be cached.
    if (absl::Status status = writeAll(file.get(), content); !status.ok())
      llvm::report_fatal_error(StringRef(
          "cannot store a file in the job's folder: " + messageOf(status)));
  }
  return found;
}

std::optional<std::string> JobFiles::locate(StringRef name, Intent intent) {
  MutexLock lock(mutex);
  std::string place = toPlace(name);
  bool exists = placeCarriedFiles(place) || writtenNames.contains(place);
  if (name.empty() || (intent == Intent::Read && !exists)) {
    if (!name.empty())
      missingNames.emplace(place, name);
    errno = ENOENT;
    return std::nullopt;
  }
  if (!hasFolder) {
    refusedName = refusedName.value_or(name.str());
    errno = EPERM;
    return std::nullopt;
  }
  if (intent == Intent::Write) {
    createParents(place);
    // The server sends the listed files to the client if the job is cut short.
    if (writtenNames.emplace(place, name).second && !isScratch(place))
      writeAll(openPlace(writtenFilesList, O_WRONLY | O_CREAT | O_APPEND).get(),
               place + '\0' + name.str() + '\0')
          .IgnoreError();
  }
  return place;
}

std::optional<std::string> JobFiles::getRefusedName() const {
  MutexLock lock(mutex);
  return refusedName;
}

void JobFiles::collect(llvm::raw_ostream &output, wire::JobDone &done) {
  MutexLock lock(mutex);
  for (const auto &[place, name] : missingNames)
    if (!writtenNames.contains(place))
      done.add_missing_files(name);
  for (const auto &[place, name] : writtenNames) {
    FileDescriptor file = openPlace(place, O_RDONLY);
    absl::StatusOr<std::string> content = readAll(file.get());
    if (!content.ok())
      continue; // It is a folder, or was removed again.
    wire::Span *span = done.add_files();
    span->set_name(name);
    span->set_size(content->size());
    output << *content;
  }
}
