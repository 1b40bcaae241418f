//===- Executable.cpp - Whether a file can run confined -------------------===//

#include "launcher/Executable.h"

#include <cstring>
#include <link.h>
#include <unistd.h>

using namespace mlird;
using absl::InvalidArgumentError;

/// This program's own header, which the linker provides.
extern "C" const ElfW(Ehdr)
    __ehdr_start; // NOLINT(readability-identifier-naming)

static std::string nameCpu(const ElfW(Ehdr) & header) {
  const char *bits = header.e_ident[EI_CLASS] == ELFCLASS32 ? "32-bit " : "";
  switch (header.e_machine) {
  case EM_386:
    return "32-bit x86";
  case EM_X86_64:
    return absl::StrCat(bits, "x86-64");
  case EM_ARM:
    return "32-bit Arm";
  case EM_AARCH64:
    return absl::StrCat(bits, "AArch64");
  case EM_RISCV:
    return absl::StrCat(bits, "RISC-V");
  default:
    return absl::StrCat("ELF machine ", header.e_machine);
  }
}

template <typename Record>
static bool readAt(int file, uint64_t offset, Record &record) {
  return pread(file, &record, sizeof record, offset) == sizeof record;
}

absl::Status launcher::checkExecutable(int file) {
  ElfW(Ehdr) header;
  if (!readAt(file, 0, header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return InvalidArgumentError(
        "it is not an ELF executable; name the program that mlird_add_worker "
        "built, and not a script");
  const ElfW(Ehdr) &own = __ehdr_start;
  if (header.e_machine != own.e_machine ||
      header.e_ident[EI_CLASS] != own.e_ident[EI_CLASS])
    return InvalidArgumentError(absl::StrCat("it is for another CPU, ",
                                             nameCpu(header), "; build it for ",
                                             nameCpu(own)));
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
    return InvalidArgumentError(
        "it is an object file and not an executable; link it first");
  for (uint64_t i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment;
    char lastByte;
    if (!readAt(file, header.e_phoff + i * sizeof segment, segment) ||
        (segment.p_filesz > 0 &&
         !readAt(file, segment.p_offset + segment.p_filesz - 1, lastByte)))
      return InvalidArgumentError("its file is cut short; build it again");
    if (segment.p_type == PT_INTERP)
      return InvalidArgumentError(
          "it is not linked statically, and a confined worker cannot load "
          "libraries; build it with mlird_add_worker and -DMLIRD_STATIC=ON, "
          "without sanitizers");
  }
  return absl::OkStatus();
}
