//===- JobFiles.h - The client's files, as a job sees them ------*- C++ -*-===//

#ifndef MLIRD_WORKER_PROCESS_JOBFILES_H
#define MLIRD_WORKER_PROCESS_JOBFILES_H

#include "mlird/wire/worker.pb.h"
#include "support/Mutex.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
#include <optional>
#include <set>

namespace mlird {

/// Lets the compiler use paths as the client wrote them. Every path, absolute
/// or not, stands for a place in the job's folder, and a carried file is put
/// there when it is first looked for. Safe to use from any thread.
class JobFiles {
public:
  enum class Intent { Read, Write };

  /// Without a folder, `read` still works but `locate` does not.
  explicit JobFiles(bool hasFolder) : hasFolder(hasFolder) {}

  void add(llvm::StringRef name, llvm::StringRef content);

  /// Gives a carried file without going through the folder.
  std::optional<llvm::StringRef> find(llvm::StringRef name) const;

  /// Like `find`, but a file that is not there is reported as missing.
  std::optional<llvm::StringRef> read(llvm::StringRef name);

  /// Like read(2) on the client's standard input.
  ssize_t readStandardInput(void *bytes, size_t size);

  /// Gives the path to open in the folder, or nothing and sets errno.
  std::optional<std::string> locate(llvm::StringRef name, Intent intent);

  /// The first file that could not be used for want of a folder.
  std::optional<std::string> getRefusedName() const;

  /// Appends the files that the job wrote to `output`, and lists those and the
  /// missing ones in `done`.
  void collect(llvm::raw_ostream &output, wire::JobDone &done);

private:
  void createParents(llvm::StringRef place);
  /// Writes the carried files at or below `place`. Gives false if none is.
  bool placeCarriedFiles(const std::string &place)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  const bool hasFolder;
  mutable Mutex mutex;
  // The keys are places in the folder.
  std::map<std::string, llvm::StringRef> carried ABSL_GUARDED_BY(mutex);
  std::set<std::string> placed ABSL_GUARDED_BY(mutex);
  std::map<std::string, std::string> writtenNames ABSL_GUARDED_BY(mutex);
  std::map<std::string, std::string> missingNames ABSL_GUARDED_BY(mutex);
  size_t standardInputOffset ABSL_GUARDED_BY(mutex) = 0;
  std::optional<std::string> refusedName ABSL_GUARDED_BY(mutex);
};

} // namespace mlird

#endif // MLIRD_WORKER_PROCESS_JOBFILES_H
