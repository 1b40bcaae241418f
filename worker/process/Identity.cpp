//===- Identity.cpp - Which code this process runs ------------------------===//

#include "worker/process/Identity.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/MathExtras.h"

#include <link.h>
#include <sys/auxv.h>

using Segment = ElfW(Phdr);

static llvm::StringRef getContent(const dl_phdr_info &object,
                                  const Segment &segment) {
  return {reinterpret_cast<const char *>(object.dlpi_addr + segment.p_vaddr),
          segment.p_filesz};
}

static llvm::StringRef findLinkerBuildId(const dl_phdr_info &object) {
  for (const Segment &segment :
       llvm::ArrayRef(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE)
      continue;
    llvm::StringRef notes = getContent(object, segment);
    while (notes.size() >= sizeof(ElfW(Nhdr))) {
      const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(notes.data());
      notes = notes.substr(sizeof *note + llvm::alignTo(note->n_namesz, 4));
      if (note->n_type == NT_GNU_BUILD_ID)
        return notes.take_front(note->n_descsz);
      notes = notes.substr(llvm::alignTo(note->n_descsz, 4));
    }
  }
  return {};
}

static int addObject(dl_phdr_info *object, size_t, void *state) {
  auto &hasher = *static_cast<llvm::BLAKE3 *>(state);
  // The kernel's own object would split the cache between a farm's machines.
  if (object->dlpi_addr && object->dlpi_addr == getauxval(AT_SYSINFO_EHDR))
    return 0;
  if (llvm::StringRef id = findLinkerBuildId(*object); !id.empty()) {
    hasher.update(id);
    return 0;
  }
  for (const Segment &segment :
       llvm::ArrayRef(object->dlpi_phdr, object->dlpi_phnum))
    if (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))
      hasher.update(getContent(*object, segment));
  return 0;
}

std::string mlird::computeBuildId() {
  llvm::BLAKE3 hasher;
  dl_iterate_phdr(addObject, &hasher);
  return llvm::toHex(hasher.final<16>(), /*LowerCase=*/true);
}

uint64_t mlird::getLoadBias() {
  uint64_t bias = 0;
  // The program itself comes first.
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *result) {
        *static_cast<uint64_t *>(result) = object->dlpi_addr;
        return 1;
      },
      &bias);
  return bias;
}
