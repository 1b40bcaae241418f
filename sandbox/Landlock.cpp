//===- Landlock.cpp - Keeping a process to one folder ---------------------===//

#include "sandbox/Landlock.h"

#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlird;

int mlird::findLandlockAbi() {
  return std::max<int>(0, syscall(SYS_landlock_create_ruleset, nullptr, 0,
                                  LANDLOCK_CREATE_RULESET_VERSION));
}

FileDescriptor mlird::createRuleset() {
  // These are the rights of Landlock's first version. The calls that later
  // rights govern are ones that the seccomp filters refuse.
  landlock_ruleset_attr handled = {};
  handled.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
  return FileDescriptor(
      syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
}

absl::Status mlird::restrictFilesTo(int folder, std::optional<int> program) {
  FileDescriptor ruleset = createRuleset();
  auto allow = [&](int place, uint64_t rights) {
    landlock_path_beneath_attr rule = {rights, place};
    return syscall(SYS_landlock_add_rule, ruleset.get(),
                   LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
  };
  constexpr uint64_t toWork =
      LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |
      LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE;
  constexpr uint64_t toRun =
      LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
  if (!ruleset || fchdir(folder) != 0 || !allow(folder, toWork) ||
      (program && !allow(*program, toRun)) ||
      syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0)
    return systemError("cannot confine the process to its folder");
  return absl::OkStatus();
}
