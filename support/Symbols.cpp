//===- Symbols.cpp - Names for the addresses in a stack trace -------------===//

#include "support/Symbols.h"

#include <cxxabi.h>
#include <gelf.h>
#include <memory>

static std::string demangle(const char *symbol) {
  std::unique_ptr<char, decltype(&free)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), free);
  return name ? name.get() : symbol;
}

std::vector<std::string>
mlird::findFunctions(int executable, std::span<const uint64_t> addresses) {
  std::vector<std::string> names(addresses.size());
  elf_version(EV_CURRENT);
  std::unique_ptr<Elf, decltype(&elf_end)> file(
      elf_begin(executable, ELF_C_READ_MMAP, nullptr), elf_end);
  for (Elf_Scn *section = nullptr;
       (section = elf_nextscn(file.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
      continue;
    Elf_Data *table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(table, index, &symbol); ++index) {
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
        continue;
      for (size_t i = 0; i < addresses.size(); ++i)
        if (addresses[i] - symbol.st_value < symbol.st_size)
          if (char *name =
                  elf_strptr(file.get(), header.sh_link, symbol.st_name))
            names[i] = demangle(name);
    }
  }
  return names;
}
