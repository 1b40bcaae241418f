//===- Linker.h - Runs lld in this process ----------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EMIT_LINKER_H
#define MLIRD_PASSES_CODEGEN_EMIT_LINKER_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace mlird::codegen {

/// A temporary file, since lld takes its inputs by path.
class ScratchFile {
public:
  static llvm::Expected<std::unique_ptr<ScratchFile>> create();
  ~ScratchFile();

  llvm::StringRef getPath() const { return path; }
  int getDescriptor() const { return descriptor; }
  llvm::raw_pwrite_stream &getStream() { return stream; }

  /// Makes what was written to the stream readable by the path.
  llvm::Error flush();

private:
  ScratchFile(llvm::StringRef path, int descriptor)
      : path(path), descriptor(descriptor),
        stream(descriptor, /*shouldClose=*/true) {}

  std::string path;
  int descriptor;
  llvm::raw_fd_ostream stream;
};

/// Runs ld.lld on one thread, and gives the file that it made. The error has
/// its messages. No other thread may write to standard output meanwhile.
llvm::Expected<std::unique_ptr<ScratchFile>>
runLinker(llvm::ArrayRef<llvm::StringRef> arguments);

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EMIT_LINKER_H
