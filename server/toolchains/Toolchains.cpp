//===- Toolchains.cpp - The compilers that a server offers ----------------===//

#include "server/toolchains/Toolchains.h"

#include "proto/Refusal.h"
#include "server/jobs/Launcher.h"
#include "server/scheduling/Scheduler.h"
#include "support/Digest.h"
#include "support/Text.h"

#include "absl/strings/str_join.h"
#include <spdlog/spdlog.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

v1::Toolchain ChosenToolchain::label(v1::Toolchain reported) const {
  reported.set_name(identity.name());
  reported.set_sha256(identity.sha256());
  return reported;
}

Toolchains::Toolchains(ToolchainOptions given,
                       const SupervisorOptions &supervision, FileStore &store)
    : options(std::move(given)), installed(options.workers, supervision.site),
      defaultWorker(std::make_shared<Supervisor>(
          WorkerProgram{options.workers.front().path}, supervision)),
      pool(options.pool, supervision), store(store),
      cannotConfine(options.uploaders.empty() ? absl::OkStatus()
                                              : checkLauncher()) {
  store.onRemoveWorker = [this](const std::string &path) { pool.drop(path); };
}

absl::StatusOr<std::unique_ptr<Toolchains>>
Toolchains::start(ToolchainOptions options,
                  const SupervisorOptions &supervision, FileStore &store) {
  JobFolder::removeAbandoned(supervision.site.workDir);
  auto toolchains = std::make_unique<Toolchains>(options, supervision, store);
  MLIRD_RETURN_IF_ERROR(toolchains->getDefault().awaitWorker().status());
  MLIRD_RETURN_IF_ERROR(toolchains->getDefault().addSpareJob());
  if (!toolchains->cannotConfine.ok())
    spdlog::warn("{}",
                 toolchains->explainNoUploads({*options.uploaders.begin()}));
  for (const auto &[name, path] : options.workers)
    if (std::error_code ignored; !std::filesystem::exists(path, ignored))
      spdlog::warn("'{}' does not exist; it is offered once it does",
                   path.string());
  return toolchains;
}

std::string Toolchains::explainNoUploads(const User &user) const {
  if (options.uploaders.empty())
    return "this server accepts no uploaded workers; its operator can allow "
           "them with mlird-server --accept-workers";
  if (!options.uploaders.contains("all") &&
      !options.uploaders.contains(user.name))
    return "this server accepts no workers from '" +
           toPrintableLine(user.name) +
           "'; its operator can add that name to mlird-server --accept-workers";
  if (!cannotConfine.ok())
    return "this server refuses uploaded workers, since it cannot confine "
           "them: " +
           messageOf(cannotConfine);
  return "";
}

std::vector<v1::OfferedToolchain> Toolchains::list(const User &user) {
  std::vector<v1::OfferedToolchain> offers;
  for (const WorkerSpec &worker : installed.list()) {
    v1::OfferedToolchain &offer = offers.emplace_back();
    bool isDefault = worker.path == options.workers.front().path;
    std::shared_ptr<WorkerProcess> running =
        isDefault ? defaultWorker->getWorker() : nullptr;
    absl::StatusOr<v1::Toolchain> identity =
        running ? running->getHello().toolchain() : installed.identify(worker);
    *offer.mutable_toolchain() = identity.value_or(v1::Toolchain());
    offer.mutable_toolchain()->set_name(worker.name);
    offer.set_problem(toPrintableLine(messageOf(identity.status())));
    offer.set_warm(running || pool.isWarm(worker.path));
  }
  if (explainNoUploads(user).empty())
    for (const StoredFile &worker : store.listWorkers(user.credential)) {
      v1::OfferedToolchain &offer = offers.emplace_back();
      offer.mutable_toolchain()->set_build_id(worker.digest);
      offer.set_warm(pool.isWarm(worker.path));
    }
  return offers;
}

void Toolchains::describe(const User &user, v1::GetStatusResponse &status) {
  for (v1::OfferedToolchain &offer : list(user))
    *status.add_toolchains() = std::move(offer);
  status.set_upload_refusal(toValidUtf8(explainNoUploads(user)));
  status.set_accepts_workers(status.upload_refusal().empty());
}

/// The message goes into a trailer, where there is little room.
static std::string enumerate(const std::vector<v1::OfferedToolchain> &offers) {
  constexpr size_t maxListed = 20;
  std::vector<std::string> items;
  for (const v1::OfferedToolchain &offer : offers) {
    const v1::Toolchain &toolchain = offer.toolchain();
    std::string id = shortenBuildId(toolchain.build_id());
    if (items.size() == maxListed)
      return absl::StrCat(absl::StrJoin(items, ", "), " and ",
                          offers.size() - maxListed, " more");
    items.push_back(toolchain.name().empty()
                        ? id + " (uploaded)"
                        : toolchain.name() + " (" +
                              (id.empty() ? "broken" : id) + ")");
  }
  return absl::StrJoin(items, ", ");
}

ChosenToolchain Toolchains::chooseDefault() const {
  ChosenToolchain chosen = {.program = {options.workers.front().path}};
  chosen.identity.set_name(options.workers.front().name);
  return chosen;
}

absl::StatusOr<std::optional<ChosenToolchain>>
Toolchains::chooseUpload(const FileStore::Key &key, const FileStore::Fill &fill,
                         const CancelCheck &isCancelled) {
  absl::StatusOr<std::optional<StoredFile>> stored =
      store.obtain(key, fill, isCancelled);
  if (absl::IsOutOfRange(stored.status()))
    return makeRefusal(ErrorCode::WorkerRefused,
                       "the worker is too large: " +
                           messageOf(stored.status()));
  if (absl::IsResourceExhausted(stored.status()))
    return Scheduler::makeBusy(messageOf(stored.status()),
                               /*waitMilliseconds=*/1000);
  MLIRD_ASSIGN_OR_RETURN(std::optional<StoredFile> file, stored);
  if (!file)
    return std::nullopt;
  ChosenToolchain chosen = {.program = {file->path, key.digest},
                            .keeper = file->keeper};
  chosen.identity.set_build_id(key.digest);
  chosen.identity.set_sha256(key.digest);
  return chosen;
}

absl::StatusOr<ChosenToolchain>
Toolchains::chooseByName(const std::string &nameOrId, const User &user,
                         const CancelCheck &isCancelled) {
  auto refuse = [&](const std::string &what) {
    return makeRefusal(ErrorCode::UnknownToolchain,
                       what + "; it has " + enumerate(list(user)));
  };
  std::string quoted = "'" + toPrintableLine(nameOrId.substr(0, 100)) + "'";
  if (std::optional<WorkerSpec> worker = installed.find(nameOrId)) {
    absl::StatusOr<v1::Toolchain> identity = installed.identify(*worker);
    if (!identity.ok())
      return refuse("this server cannot use the toolchain " + quoted + ": " +
                    messageOf(identity.status()));
    return ChosenToolchain{*identity, {worker->path}};
  }
  // Most calls are these: the later jobs of a run that chose nothing.
  if (auto running = defaultWorker->getLatestWorker(/*patience=*/2min);
      running && running->getHello().toolchain().build_id() == nameOrId) {
    ChosenToolchain chosen = chooseDefault();
    chosen.identity.set_build_id(nameOrId);
    return chosen;
  }

  std::map<std::string, v1::Toolchain> matches;
  for (const v1::OfferedToolchain &offer : list(user))
    if (abbreviates(nameOrId, offer.toolchain().build_id()))
      matches.emplace(offer.toolchain().build_id(), offer.toolchain());
  if (matches.size() > 1)
    return refuse("several build ids on this server begin with " + quoted);
  for (const auto &[buildId, identity] : matches) {
    if (std::optional<WorkerSpec> worker = installed.find(identity.name()))
      return ChosenToolchain{identity, {worker->path}};
    if (!identity.name().empty())
      break;
    MLIRD_ASSIGN_OR_RETURN(
        std::optional<ChosenToolchain> upload,
        chooseUpload({FileStore::Kind::Worker, user.credential, buildId},
                     nullptr, isCancelled));
    if (upload)
      return *upload;
  }
  return refuse("this server has no toolchain " + quoted);
}

absl::StatusOr<ChosenToolchain>
Toolchains::chooseByDigest(const v1::ToolchainChoice &choice, const User &user,
                           const FileStore::Fill &fill,
                           const CancelCheck &isCancelled) {
  const std::string &sha256 = choice.worker_sha256();
  if (!Digest::isHex(sha256) || !choice.name_or_id().empty())
    return absl::InvalidArgumentError(
        "`worker_sha256` is 64 lowercase hexadecimal "
        "digits, and excludes `name_or_id`");
  for (const WorkerSpec &worker : installed.list())
    if (std::optional<v1::Toolchain> identity =
            installed.match(worker, choice)) {
      identity->set_sha256(sha256);
      return ChosenToolchain{*identity, {worker.path}};
    }
  if (std::string reason = explainNoUploads(user); !reason.empty())
    return makeRefusal(ErrorCode::WorkerRefused,
                       reason + "; it has " + enumerate(list(user)));
  MLIRD_ASSIGN_OR_RETURN(std::optional<ChosenToolchain> upload,
                         chooseUpload({FileStore::Kind::Worker, user.credential,
                                       sha256, choice.worker_size()},
                                      fill, isCancelled));
  if (!upload)
    return makeRefusal(ErrorCode::WorkerMissing,
                       "this server lacks the worker " +
                           shortenBuildId(sha256));
  return *upload;
}

absl::StatusOr<ChosenToolchain>
Toolchains::choose(const v1::ToolchainChoice &choice, const User &user,
                   const FileStore::Fill &fill,
                   const CancelCheck &isCancelled) {
  if (!choice.worker_sha256().empty())
    return chooseByDigest(choice, user, fill, isCancelled);
  if (!choice.name_or_id().empty())
    return chooseByName(choice.name_or_id(), user, isCancelled);
  return chooseDefault();
}

std::shared_ptr<Supervisor>
Toolchains::supervise(const ChosenToolchain &toolchain) {
  if (toolchain.program.path == options.workers.front().path)
    return defaultWorker;
  return pool.acquire(toolchain.program);
}
