//===- Symbolizer.cpp - Reading a stranger's symbol table -----------------===//

#include "launcher/Symbolizer.h"

#include "launcher/Process.h"
#include "sandbox/SyscallRules.h"
#include "support/Symbols.h"
#include "support/Text.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::launcher;

absl::Status launcher::printFunctions(const char *program,
                                      std::span<char *> addresses) {
  constexpr unsigned maxSeconds = 5;
  constexpr uint64_t maxMemoryBytes = 256 << 20;
  std::vector<uint64_t> numbers;
  for (const char *address : addresses)
    numbers.push_back(strtoull(address, nullptr, 10));
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, openFile(program, O_RDONLY));
  SyscallRules rules;
  // libelf asks for the file's size and for the descriptor's flags.
  rules.allow(SCMP_SYS(newfstatat));
  rules.allow(SCMP_SYS(fcntl), {SyscallRules::equals(1, F_GETFD)});
  MLIRD_ASSIGN_OR_RETURN(std::vector<sock_filter> code, rules.compile());
  MLIRD_ASSIGN_OR_RETURN(Process self, Process::open(getpid()));
  MLIRD_RETURN_IF_ERROR(self.limit(RLIMIT_DATA, maxMemoryBytes));
  MLIRD_RETURN_IF_ERROR(self.limit(RLIMIT_CORE, 1));
  alarm(maxSeconds);
  sock_fprog filter = {static_cast<unsigned short>(code.size()), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    return systemError("cannot load the seccomp filter");

  std::string lines;
  for (const std::string &name : findFunctions(file.get(), numbers))
    lines += toPrintableLine(name) + "\n";
  return writeAll(STDERR_FILENO, lines);
}
