//===- SharedLibrary.cpp - From an object to a shared library -------------===//

// The target's C libraries are not at hand. A shared library records only their
// names and the versions of some symbols, so the link takes stand-ins that have
// just those.

#include "passes/codegen/Emit/SharedLibrary.h"

#include "passes/codegen/Emit/Linker.h"
#include "passes/codegen/Emit/Weights.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace mlird::codegen {
namespace {

struct SystemLibrary {
  StringRef name;
  /// If not empty, the version that is asked for of each of `symbols`.
  StringRef version = "";
  SmallVector<StringRef> symbols = {};
};

} // namespace

Error checkHasSharedLibraries(const Triple &triple) {
  if (triple.isOSLinux() &&
      (triple.isGNUEnvironment() || triple.isMusl() ||
       triple.getEnvironment() == Triple::UnknownEnvironment))
    return Error::success();
  return createStringError(
      "a shared library can be made only for Linux with glibc or musl, and "
      "not for " +
      triple.str() + "; use --emit obj, and link with that system's compiler");
}

/// A reference without a version gets glibc's oldest, which gives the same but
/// for the sign of a NaN. These newer ones are faster, and were there in 2018.
static SmallVector<SystemLibrary, 3> getCLibraries(const Triple &triple) {
  if (triple.isMusl())
    return {{"libc.so"}};
  SystemLibrary math = {
      "libm.so.6", "GLIBC_2.27", {"exp2f", "expf", "log2f", "logf", "powf"}};
  if (triple.isX86())
    return {math, {"libc.so.6", "GLIBC_2.14", {"memcpy"}}};
  return {math, {"libc.so.6"}};
}

/// Whether the back end has called a helper for wide numbers, such as __divti3.
/// Fails for a helper that the shared libgcc may not have.
static Expected<bool> needsLibgcc(StringRef path, const StringSet<> &declared) {
  auto object = object::ObjectFile::createObjectFile(path);
  if (!object)
    return object.takeError();
  Regex arithmetic("^__[a-z]+(si|di|ti|sf|df|tf|xf)[234]?$");
  Regex unavailable("^__(aarch64|atomic|riscv|sync)_|^__[a-z]+[bh]f");
  bool isNeeded = false;
  for (const object::SymbolRef &symbol : object->getBinary()->symbols()) {
    StringRef name = cantFail(symbol.getName());
    if (!(cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined) ||
        declared.contains(name))
      continue;
    if (unavailable.match(name))
      return createStringError(
          "the code calls the compiler's helper '" + name +
          "', which a shared library cannot count on; use --emit obj, and "
          "link with your C compiler");
    isNeeded |= arithmetic.match(name);
  }
  return isNeeded;
}

static StringRef getEmulation(const Triple &triple) {
  if (triple.isX86())
    return "elf_x86_64";
  return triple.isAArch64() ? "aarch64linux" : "elf64lriscv";
}

static Expected<std::unique_ptr<ScratchFile>> writeScript(StringRef text) {
  std::unique_ptr<ScratchFile> script;
  if (Error error = ScratchFile::create().moveInto(script))
    return error;
  script->getStream() << text;
  if (Error error = script->flush())
    return error;
  return script;
}

/// Links a script alone:
///   expf = 0; VERSION { GLIBC_2.27 { expf; }; }
static Expected<std::unique_ptr<ScratchFile>>
makeStandIn(const SystemLibrary &library, const Triple &triple) {
  std::string text;
  raw_string_ostream stream(text);
  for (StringRef symbol : library.symbols)
    stream << symbol << " = 0;\n";
  if (!library.version.empty())
    stream << "VERSION { " << library.version << " { "
           << join(library.symbols, "; ") << "; }; }\n";
  std::unique_ptr<ScratchFile> script;
  if (Error error = writeScript(text).moveInto(script))
    return error;
  return runLinker({"-shared", "-m", getEmulation(triple), "-soname",
                    library.name, script->getPath()});
}

Error linkSharedLibrary(StringRef object, const Triple &triple,
                        const StringSet<> &declared, const Weights &weights,
                        raw_ostream &output) {
  SmallVector<SystemLibrary, 3> libraries = getCLibraries(triple);
  Expected<bool> hasHelpers = needsLibgcc(object, declared);
  if (!hasHelpers)
    return hasHelpers.takeError();
  if (*hasHelpers)
    libraries.push_back({"libgcc_s.so.1"});

  // It has no soname, so a program records the name that the user gives it.
  // -Bsymbolic keeps two libraries with the same symbols apart, and -z now
  // makes a missing function an error of the loader, and not of a call.
  SmallVector<StringRef> arguments = {
      "-shared",       "-Bsymbolic",     "-znow",           "-ztext",
      "-znoexecstack", "--eh-frame-hdr", "--build-id=fast", object};
  SmallVector<std::unique_ptr<ScratchFile>> standIns;
  for (const SystemLibrary &library : libraries) {
    if (Error error =
            makeStandIn(library, triple).moveInto(standIns.emplace_back()))
      return error;
    arguments.push_back(standIns.back()->getPath());
  }
  std::unique_ptr<ScratchFile> script, linked;
  if (std::string text = weights.getLinkerScript(); !text.empty()) {
    if (Error error = writeScript(text).moveInto(script))
      return error;
    arguments.append({"-T", script->getPath()});
  }
  if (Error error = runLinker(arguments).moveInto(linked))
    return error;
  auto bytes = WritableMemoryBuffer::getFile(linked->getPath());
  if (!bytes)
    return errorCodeToError(bytes.getError());
  return weights.write((*bytes)->getBuffer(), output);
}

} // namespace mlird::codegen
