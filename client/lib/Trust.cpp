//===- Trust.cpp - Which projects' config files the user trusts -----------===//

// A record is a copy of the file, a zero byte, and a copy of its tls-ca. A
// digest would be shorter, but each call would wait for OpenSSL to start.

#include "client/lib/Trust.h"

#include "support/FileDescriptor.h"

#include <fcntl.h>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

/// Each folder has its own: in another, the same paths name other files.
static absl::StatusOr<fs::path> locateRecord(const ConfigFile &file) {
  std::optional<fs::path> config = findConfigFolder();
  if (!config)
    return absl::FailedPreconditionError(
        "you have no home folder to keep the record in; set XDG_CONFIG_HOME");
  std::error_code error;
  fs::path folder = fs::canonical(file.path.parent_path(), error);
  if (error)
    return absl::ErrnoToStatus(error.value(),
                               "cannot find '" + file.path.string() + "'");
  return *config / "trusted" / folder.relative_path() / "mlird.record";
}

static absl::StatusOr<std::string> readAuthority(const ConfigFile &file) {
  auto path = file.values.find("tls-ca");
  if (path == file.values.end())
    return "";
  std::error_code ignored;
  if (!fs::is_regular_file(path->second, ignored))
    return absl::NotFoundError(
        file.path.string() + ": its tls-ca, '" + path->second +
        "', is not a file; put the authority's certificate there");
  return readFile(path->second);
}

bool client::isTrusted(const ConfigFile &file) {
  absl::StatusOr<fs::path> path = locateRecord(file);
  if (!path.ok())
    return false;
  std::string record = readFile(*path).value_or("");
  std::string head = file.content + '\0';
  // A path in the file is followed only once the file is known.
  if (!record.starts_with(head))
    return false;
  absl::StatusOr<std::string> authority = readAuthority(file);
  return authority.ok() && record == head + *authority;
}

absl::StatusOr<fs::path> client::recordTrust(const ConfigFile &file) {
  MLIRD_ASSIGN_OR_RETURN(fs::path path, locateRecord(file));
  // Other clients may be reading the record.
  if (isTrusted(file))
    return path;
  MLIRD_ASSIGN_OR_RETURN(std::string authority, readAuthority(file));
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error)
    return absl::ErrnoToStatus(error.value(), "cannot make the folder '" +
                                                  path.parent_path().string() +
                                                  "'");
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor record,
                         openFile(path, O_WRONLY | O_CREAT | O_TRUNC));
  if (!writeAll(record.get(), file.content + '\0' + authority).ok())
    return systemError("cannot write '", path.string(), "'");
  return path;
}
