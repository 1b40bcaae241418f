//===- Host.h - What a compile needs from its caller ------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_HOST_H
#define MLIRD_WORKER_COMPILE_HOST_H

#include "mlird/v1/compile.pb.h"
#include "proto/CrashPage.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
class raw_ostream;
class ThreadPoolInterface;
} // namespace llvm

namespace mlird {

/// Holds a compile's files, and takes what it produces as soon as that exists,
/// so that a crash loses nothing. `findFile` and `report` may be called from
/// any thread of the pool.
class CompileHost {
public:
  virtual ~CompileHost() = default;

  /// Returns a file of the request. A zero byte must follow the content.
  virtual std::optional<llvm::StringRef> findFile(llvm::StringRef name) = 0;
  /// Like `findFile`, but the client is asked for a file that is not there.
  virtual std::optional<llvm::StringRef> readFile(llvm::StringRef name) = 0;
  /// Adds a file that a reproducer carries, unless the request has that name.
  /// `content` lives as long as the compile's result.
  virtual void addFile(llvm::StringRef name, llvm::StringRef content) = 0;

  /// Lets go of the pages of the request's large files. They come back if they
  /// are read again.
  virtual void releaseFiles() {}

  virtual void report(v1::Diagnostic diagnostic) = 0;
  virtual void report(v1::TraceStep piece) = 0;
  virtual llvm::raw_ostream &getOutput() = 0;

  /// Where the compile notes its current stage and pass.
  virtual CrashPage &getCrashPage() = 0;
  /// Returns the threads for the passes, or null to run them on this one.
  virtual llvm::ThreadPoolInterface *getThreadPool() = 0;
};

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_HOST_H
