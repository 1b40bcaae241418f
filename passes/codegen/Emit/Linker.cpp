//===- Linker.cpp - Runs lld in this process ------------------------------===//

#include "passes/codegen/Emit/Linker.h"

#include "lld/Common/Driver.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

#include <unistd.h>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace mlird::codegen {

Expected<std::unique_ptr<ScratchFile>> ScratchFile::create() {
  int descriptor;
  SmallString<128> path;
  // A job keeps a file of such a name from its client.
  if (std::error_code error =
          sys::fs::createTemporaryFile("mlird-scratch", "", descriptor, path))
    return createStringError("cannot create a temporary file: " +
                             error.message());
  return std::unique_ptr<ScratchFile>(new ScratchFile(path, descriptor));
}

ScratchFile::~ScratchFile() {
  consumeError(flush());
  unlink(path.c_str());
}

static Error flushChecked(raw_fd_ostream &stream) {
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? createStringError("cannot write a temporary file: " +
                                   error.message())
               : Error::success();
}

Error ScratchFile::flush() { return flushChecked(stream); }

static Error callLld(ArrayRef<StringRef> arguments) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> argv = {"ld.lld", "--threads=1", "-o", "-"};
  for (StringRef argument : arguments)
    argv.push_back(saver.save(argument).data());
  std::string messages;
  raw_string_ostream messageStream(messages);
  // Without this, a fatal error would end the process.
  CrashRecoveryContext::Enable();
  lld::Result result =
      lld::lldMain(argv, outs(), messageStream, {{lld::Gnu, &lld::elf::link}});
  CrashRecoveryContext::Disable();
  // Neither a crash nor a lack of memory is an error of the input.
  CrashRecoveryContext::throwIfCrash(result.retCode);
  if (result.retCode == 0)
    return Error::success();
  if (StringRef(messages).contains(strerror(ENOMEM)))
    report_bad_alloc_error("the linker has no memory");
  return createStringError(StringRef(messages).rtrim());
}

// lld would resize, map and rename an output file, and a sandbox allows none of
// that. So it writes to standard output, which leads to the file meanwhile.
Expected<std::unique_ptr<ScratchFile>>
runLinker(ArrayRef<StringRef> arguments) {
  std::unique_ptr<ScratchFile> output, spare;
  for (auto *file : {&output, &spare})
    if (Error error = ScratchFile::create().moveInto(*file))
      return error;
  outs().flush();
  // Nor does it allow dup, so the spare file only lends its number.
  if (dup3(STDOUT_FILENO, spare->getDescriptor(), /*flags=*/0) < 0 ||
      dup3(output->getDescriptor(), STDOUT_FILENO, /*flags=*/0) < 0)
    return errorCodeToError(errnoAsErrorCode());
  Error error = callLld(arguments);
  error = joinErrors(std::move(error), flushChecked(outs()));
  dup3(spare->getDescriptor(), STDOUT_FILENO, /*flags=*/0);
  if (error)
    return error;
  return output;
}

} // namespace mlird::codegen
