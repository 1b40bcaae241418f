//===- Replay.h - Reading what a reproducer records -------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_REPLAY_H
#define MLIRD_WORKER_COMPILE_REPLAY_H

#include "mlird/v1/compile.pb.h"

#include "mlir/IR/AsmState.h"

namespace mlird {

/// What a request takes from its input, if that is a reproducer.
class ReplayReader {
public:
  /// Looks ahead in `input`, since a reproducer says at its end how it is to
  /// be read. With `hasPipeline` there is no replay, and only the files and
  /// what it takes to parse the module are kept.
  ReplayReader(llvm::StringRef input, bool hasPipeline,
               const mlir::DialectRegistry &registry);

  /// Empty for any other input.
  const v1::Replay &get() const { return recorded; }
  bool allowsThreads() const { return threads; }

  /// Tells the user what the replay lacks. Fails if the record is damaged.
  mlir::LogicalResult report(mlir::MLIRContext *context) const;

  /// Keeps the record out of the output, which is no reproducer.
  static void skipRecord(mlir::ParserConfig &config);

private:
  void lookAhead(llvm::StringRef input, const mlir::DialectRegistry &registry);
  mlir::LogicalResult readUpstreamEntry(mlir::AsmParsedResourceEntry &entry);
  mlir::LogicalResult readOwnEntry(mlir::AsmParsedResourceEntry &entry);
  mlir::LogicalResult readOption(mlir::AsmParsedResourceEntry &entry);
  mlir::LogicalResult skipUnknown(mlir::AsmParsedResourceEntry &entry);

  v1::Replay recorded;
  bool threads = true;
  size_t fileBytes = 0;
  std::vector<std::string> lacks;
  /// The keys whose values cannot be used.
  std::vector<std::string> damaged;
};

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_REPLAY_H
