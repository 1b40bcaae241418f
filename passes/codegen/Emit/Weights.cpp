//===- Weights.cpp - Large constants that go around LLVM ------------------===//

#include "passes/codegen/Emit/Weights.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace mlird::codegen {

/// Every target with ELF is of this kind.
using Elf = llvm::object::ELF64LEFile;

/// Empty unless `global` is a constant of bytes that only this module sees.
static ArrayRef<char> getBlob(LLVM::GlobalOp global) {
  auto value =
      dyn_cast_if_present<DenseResourceElementsAttr>(global.getValueOrNull());
  if (!value || !global.getConstant() || global.getSection() ||
      global.getThreadLocal_() || global.getComdat() ||
      global.getAddrSpace() != 0 ||
      !llvm::is_contained({LLVM::Linkage::Private, LLVM::Linkage::Internal},
                          global.getLinkage()))
    return {};
  ArrayRef<char> bytes = value.getData();
  Type type =
      LLVM::LLVMArrayType::get(Builder(global).getI8Type(), bytes.size());
  return global.getGlobalType() == type ? bytes : ArrayRef<char>();
}

void Weights::take(ModuleOp module) {
  // An alias needs a definition.
  if (!module.getOps<LLVM::AliasOp>().empty())
    return;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    ArrayRef<char> bytes = getBlob(global);
    // Zeros take no room in the file as they are.
    if (llvm::all_of(bytes, std::logical_not()))
      continue;
    weights.push_back({global.getSymName().str(), bytes,
                       llvm::Align(global.getAlignment().value_or(16))});
    global.removeValueAttr();
    global.setLinkage(LLVM::Linkage::External);
    global.setDsoLocal(true);
  }
}

llvm::GlobalVariable *Weights::define(llvm::Module &code) {
  SmallVector<std::pair<llvm::GlobalVariable *, uint64_t>> places;
  // Equal constants share a place.
  DenseMap<ArrayRef<char>, uint64_t> offsets;
  llvm::Align alignment;
  for (Weight &weight : std::exchange(weights, {})) {
    llvm::GlobalVariable *declared = code.getNamedGlobal(weight.symbol);
    if (!declared)
      continue;
    alignment = std::max(alignment, weight.alignment);
    auto [place, isNew] = offsets.try_emplace(weight.bytes);
    if (isNew || !llvm::isAligned(weight.alignment, place->second)) {
      place->second = weight.offset = llvm::alignTo(size, weight.alignment);
      size = weight.offset + weight.bytes.size();
      weights.push_back(weight);
    }
    places.emplace_back(declared, place->second);
  }
  if (weights.empty())
    return nullptr;

  llvm::IRBuilder<> b(code.getContext());
  auto *type = llvm::ArrayType::get(b.getInt8Ty(), size);
  // Only a variable can be in a section without bytes.
  auto *all = new llvm::GlobalVariable(
      code, type, /*isConstant=*/false, llvm::GlobalValue::InternalLinkage,
      llvm::Constant::getNullValue(type), "mlird.weights");
  all->setExternallyInitialized(true);
  all->setAlignment(alignment);
  for (auto [declared, offset] : places) {
    declared->replaceAllUsesWith(
        b.CreateInBoundsPtrAdd(all, b.getInt64(offset)));
    declared->eraseFromParent();
  }
  return all;
}

void Weights::assignSection(llvm::GlobalVariable &global) {
  section = global.getCodeModel() == llvm::CodeModel::Large
                ? ".lrodata.mlird.weights"
                : ".rodata.mlird.weights";
  global.addAttribute("bss-section", section);
}

/// Gives the header of the section `name` of `elf`, whose bytes are writable.
static llvm::Expected<Elf::Elf_Shdr &>
findEmptySection(const Elf &elf, StringRef name, uint64_t size) {
  for (const Elf::Elf_Shdr &header : cantFail(elf.sections()))
    if (header.sh_type == llvm::ELF::SHT_NOBITS && header.sh_size == size &&
        cantFail(elf.getSectionName(header)) == name)
      return const_cast<Elf::Elf_Shdr &>(header);
  return llvm::createStringError("the section '" + name +
                                 "' must hold only the weights");
}

llvm::Error Weights::prepareToLink(MutableArrayRef<char> object) const {
  if (weights.empty())
    return llvm::Error::success();
  Elf elf = cantFail(Elf::create(llvm::toStringRef(object)));
  llvm::Expected<Elf::Elf_Shdr &> header = findEmptySection(elf, section, size);
  if (!header)
    return header.takeError();
  header->sh_flags &= ~uint64_t(llvm::ELF::SHF_WRITE);
  return llvm::Error::success();
}

/// Only the zeros that are addressed in full may come after the weights. The
/// hash is there so that the build id depends on them.
std::string Weights::getLinkerScript() const {
  if (weights.empty())
    return "";
  uint64_t hash = 0;
  for (const Weight &weight : weights)
    hash = hash * 31 + llvm::xxh3_64bits(llvm::toStringRef(weight.bytes));
  return llvm::formatv(
      "SECTIONS {{ {0} : {{ *({0}) } .lbss : {{ *(.lbss .lbss.*) } }\n"
      "INSERT AFTER .bss;\n"
      "HIDDEN(mlird.weights_hash = {1:x});\n",
      section, hash);
}

llvm::Error Weights::write(MutableArrayRef<char> file,
                           raw_ostream &output) const {
  uint64_t start = file.size();
  if (!weights.empty()) {
    Elf elf = cantFail(Elf::create(llvm::toStringRef(file)));
    llvm::Expected<Elf::Elf_Shdr &> header =
        findEmptySection(elf, section, size);
    if (!header)
      return header.takeError();
    start = llvm::alignTo(start, llvm::Align(header->sh_addralign));
    if (elf.getHeader().e_type != llvm::ELF::ET_REL) {
      auto segments = cantFail(elf.program_headers());
      auto *segment = const_cast<Elf::Elf_Phdr *>(
          llvm::find_if(segments, [&](const Elf::Elf_Phdr &candidate) {
            return candidate.p_type == llvm::ELF::PT_LOAD &&
                   candidate.p_vaddr == header->sh_addr &&
                   candidate.p_memsz == size;
          }));
      if (segment == segments.end())
        return llvm::createStringError("the weights have no segment");
      start =
          llvm::alignTo(start, llvm::Align(segment->p_align), segment->p_vaddr);
      segment->p_offset = start;
      segment->p_filesz = size;
    }
    header->sh_type = llvm::ELF::SHT_PROGBITS;
    header->sh_flags &= ~uint64_t(llvm::ELF::SHF_WRITE);
    header->sh_offset = start;
  }

  output << llvm::toStringRef(file);
  uint64_t written = file.size();
  for (const Weight &weight : weights) {
    output.write_zeros(start + weight.offset - written);
    output << llvm::toStringRef(weight.bytes);
    written = start + weight.offset + weight.bytes.size();
  }
  return llvm::Error::success();
}

} // namespace mlird::codegen
