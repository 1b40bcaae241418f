//===- Record.h - What follows the module in a reproducer -------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_RECORD_H
#define MLIRD_CLIENT_MLIRD_TRACE_RECORD_H

#include "mlird/Client.h"

namespace mlird::client {

/// All that a failure depends on beside its module.
struct Record {
  /// Takes in what the job took from an input that was a reproducer itself.
  void inherit(const v1::Replay &replay);

  /// Notes the limit that `reply` ran into, if any. No file can set one.
  void noteLimit(const v1::CompileResponse &reply);

  /// Drops the files that neither the passes nor the module `ir` can ask for,
  /// such as the weights of a model that is now text.
  void dropUnusedFiles(std::string_view ir);

  /// Reads the files. Those that a reproducer has no room for become `lacks`.
  void loadFiles();

  /// Gives MLIR text. The files must be loaded.
  std::string format() const;
  std::string formatAsOneLine() const;

  /// As `-p` takes it. Empty leaves it to a record that the module ends with.
  std::string pipeline;
  v1::CompileOptions options;
  std::vector<InputFile> files;
  /// Each completes "the reproducer lacks".
  std::vector<std::string> lacks;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_RECORD_H
