//===- ToolchainGuard.cpp - Keeps jobs on the right compiler --------------===//

#include "client/lib/ToolchainGuard.h"

#include "proto/Refusal.h"
#include "proto/ToolchainNames.h"
#include "support/Text.h"

using namespace mlird;
using namespace mlird::client;

absl::Status client::refuseOldServer() {
  return makeRefusal(ErrorCode::ServerTooOld,
                     "it is too old to offer a choice of compiler; upgrade it");
}

absl::StatusOr<std::unique_ptr<ToolchainGuard>>
ToolchainGuard::create(const ClientOptions &options) {
  if (!options.toolchain.empty() && !options.worker.empty())
    return absl::InvalidArgumentError(
        "`toolchain` and `worker` both choose the compiler; give one of them");
  if (!options.toolchain.empty() && !isToolchainName(options.toolchain))
    return absl::InvalidArgumentError(
        "'" + options.toolchain +
        "' is not a toolchain's name or build id; `mlird status` lists those, "
        "and --worker takes a path");
  auto guard = std::make_unique<ToolchainGuard>();
  guard->nameOrId = options.toolchain;
  guard->pins = options.keepsToolchain;
  if (!options.worker.empty()) {
    MLIRD_ASSIGN_OR_RETURN(guard->worker,
                           WorkerFile::open(options.worker, options.onUpload));
  }
  return guard;
}

absl::StatusOr<v1::ToolchainChoice> ToolchainGuard::choose(bool isPrivate) {
  if (worker && !isPrivate)
    return worker->describe();
  v1::ToolchainChoice choice;
  MutexLock lock(mutex);
  choice.set_name_or_id(pinnedBuildId.empty() ? nameOrId : pinnedBuildId);
  return choice;
}

absl::Status ToolchainGuard::accept(const v1::Toolchain &answered,
                                    bool isPrivate) {
  const std::string &buildId = answered.build_id();
  if (worker && !isPrivate) {
    MLIRD_ASSIGN_OR_RETURN(v1::ToolchainChoice choice, worker->describe());
    return answered.sha256() == choice.worker_sha256() ? absl::OkStatus()
                                                       : refuseOldServer();
  }
  MutexLock lock(mutex);
  if (!pinnedBuildId.empty() && buildId != pinnedBuildId)
    return makeRefusal(ErrorCode::UnknownToolchain,
                       absl::StrCat("it answered with the build ",
                                    toPrintableLine(shortenBuildId(buildId)),
                                    ", and not with ",
                                    shortenBuildId(pinnedBuildId)));
  if (pinnedBuildId.empty() && !nameOrId.empty() &&
      nameOrId != answered.name() && !abbreviates(nameOrId, buildId))
    return refuseOldServer();
  if (pins)
    pinnedBuildId = buildId;
  return absl::OkStatus();
}

bool ToolchainGuard::isPinned() const {
  MutexLock lock(mutex);
  return !pinnedBuildId.empty();
}

bool ToolchainGuard::allowsFallback() const {
  constexpr size_t buildIdSize = 32;
  if (worker)
    return !worker->wasReplaced();
  return nameOrId.empty() ||
         (nameOrId.size() == buildIdSize && isLowercaseHex(nameOrId));
}
