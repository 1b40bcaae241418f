//===- Registers.h - A thread's state in a signal handler -------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_REGISTERS_H
#define MLIRD_WORKER_PROCESS_REGISTERS_H

#include <cstdint>
#include <ucontext.h>

namespace mlird {

class Registers {
public:
  explicit Registers(void *signalContext)
      : machine(static_cast<ucontext_t *>(signalContext)->uc_mcontext) {}

#if defined(__x86_64__)
  uint64_t getStackPointer() const { return machine.gregs[REG_RSP]; }
  uint64_t getSyscallArgument(int index) const {
    constexpr int order[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10};
    return machine.gregs[order[index]];
  }
  void setSyscallResult(long value) { machine.gregs[REG_RAX] = value; }
#elif defined(__aarch64__)
  uint64_t getStackPointer() const { return machine.sp; }
  uint64_t getSyscallArgument(int index) const { return machine.regs[index]; }
  void setSyscallResult(long value) { machine.regs[0] = value; }
#else
#error "The sandbox knows the registers of x86-64 and AArch64 only."
#endif

private:
  mcontext_t &machine;
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_REGISTERS_H
