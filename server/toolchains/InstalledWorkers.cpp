//===- InstalledWorkers.cpp - The operator's named workers ----------------===//

#include "server/toolchains/InstalledWorkers.h"

#include "support/Digest.h"
#include "support/Spawn.h"

#include <fcntl.h>
#include <set>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
namespace fs = std::filesystem;

absl::Status server::arrangeWorkers(std::vector<WorkerSpec> &workers) {
  std::error_code ignored;
  std::set<std::string> names;
  for (auto &[name, path] : workers) {
    bool isFolder = fs::is_directory(path, ignored) || !path.has_filename();
    if (isFolder && !name.empty())
      return absl::InvalidArgumentError(
          "'" + path.string() +
          "' is a folder, whose files have their own names; leave out '" +
          name + "='");
    if (!isFolder && name.empty())
      name = "default";
    if (!isFolder && !names.insert(name).second)
      return absl::InvalidArgumentError("two workers are named '" + name +
                                        "'; write each as NAME=PATH");
  }
  if (names.empty())
    workers.push_back({"default", getSiblingProgram("mlird-worker")});
  auto first = std::ranges::find(workers, "default", &WorkerSpec::name);
  if (first == workers.end())
    first = std::ranges::find_if_not(workers, &std::string::empty,
                                     &WorkerSpec::name);
  std::rotate(workers.begin(), first, first + 1);
  return absl::OkStatus();
}

static bool isProgram(const fs::path &path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::optional<WorkerSpec>
InstalledWorkers::find(const std::string &name) const {
  if (!isToolchainName(name))
    return std::nullopt;
  if (auto named = std::ranges::find(specs, name, &WorkerSpec::name);
      named != specs.end())
    return *named;
  for (const WorkerSpec &spec : specs)
    if (spec.name.empty() && isProgram(spec.path / name))
      return WorkerSpec{name, spec.path / name};
  return std::nullopt;
}

std::vector<WorkerSpec> InstalledWorkers::list() {
  std::set<std::string> names, paths;
  for (const WorkerSpec &spec : specs) {
    names.insert(spec.name);
    std::error_code error;
    if (spec.name.empty())
      for (fs::directory_iterator entry(spec.path, error), end; entry != end;
           entry.increment(error))
        names.insert(entry->path().filename());
  }
  std::vector<WorkerSpec> workers;
  for (const std::string &name : names)
    if (std::optional<WorkerSpec> worker = find(name)) {
      paths.insert(worker->path);
      workers.push_back(*std::move(worker));
    }
  MutexLock lock(mutex);
  std::erase_if(
      records, [&](const auto &entry) { return !paths.contains(entry.first); });
  return workers;
}

std::shared_ptr<InstalledWorkers::Record>
InstalledWorkers::getRecord(const std::string &path) {
  MutexLock lock(mutex);
  std::shared_ptr<Record> &record = records[path];
  if (!record)
    record = std::make_shared<Record>();
  return record;
}

void InstalledWorkers::refresh(Record &record, const std::string &path) const {
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
  if (record.stamp == getFileStamps(record.files) &&
      (record.identity.ok() || start < record.retryTime))
    return;
  record.files = {path};
  record.stamp = getFileStamp(path);
  record.sha256.clear();
  // One that hangs must not hold up the list of the others for long.
  auto worker = WorkerProcess::start({path}, site, WorkerProcess::patience);
  if (!worker.ok()) {
    // A file that is still being copied fails at once, and a hang takes long.
    record.retryTime = start + 10 * (Clock::now() - start);
    record.identity = worker.status();
    return;
  }
  record.files = (*worker)->getFiles();
  record.stamp = (*worker)->getStampAtStart();
  record.identity = (*worker)->getHello().toolchain();
}

absl::StatusOr<v1::Toolchain>
InstalledWorkers::identify(const WorkerSpec &worker) {
  std::shared_ptr<Record> record = getRecord(worker.path);
  MutexLock lock(record->mutex);
  refresh(*record, worker.path);
  absl::StatusOr<v1::Toolchain> identity = record->identity;
  if (identity.ok())
    identity->set_name(worker.name);
  return identity;
}

std::optional<v1::Toolchain>
InstalledWorkers::match(const WorkerSpec &worker,
                        const v1::ToolchainChoice &choice) {
  std::error_code ignored;
  if (fs::file_size(worker.path, ignored) != choice.worker_size())
    return std::nullopt;
  std::shared_ptr<Record> record = getRecord(worker.path);
  MutexLock lock(record->mutex);
  refresh(*record, worker.path);
  if (!record->identity.ok())
    return std::nullopt;
  if (record->sha256.empty()) {
    // A script that starts another program is left out here too.
    for (const std::string &file : record->files)
      if (!fs::equivalent(file, worker.path, ignored))
        return std::nullopt;
    FileDescriptor file =
        openFile(worker.path, O_RDONLY).value_or(FileDescriptor());
    std::string sha256 = Digest::ofFile(file.get()).value_or("");
    if (record->stamp == getFileStamps(record->files))
      record->sha256 = sha256;
  }
  if (record->sha256 != choice.worker_sha256())
    return std::nullopt;
  v1::Toolchain identity = *record->identity;
  identity.set_name(worker.name);
  return identity;
}
