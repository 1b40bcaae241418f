//===- WithoutLandlock.cpp - Runs a program as an old kernel would --------===//

// Usage: without-landlock PROGRAM [ARGUMENT...]

#include <cerrno>
#include <seccomp.h>
#include <unistd.h>

int main(int, char **argv) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS),
                       SCMP_SYS(landlock_create_ruleset), 0) == 0 &&
      seccomp_load(filter) == 0)
    execv(argv[1], argv + 1);
  return 127;
}
