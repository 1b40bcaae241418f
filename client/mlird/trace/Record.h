//===- Record.h - What a reproducer is to record ----------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_RECORD_H
#define MLIRD_CLIENT_MLIRD_TRACE_RECORD_H

#include "mlird/Client.h"

namespace mlird::client {

/// A file that the server has written, and what it says of that.
struct Reproducer {
  std::string text;
  v1::ReproducerReport report;
};

/// All that a failure depends on beside its module.
struct Record {
  /// Takes in what the job took from an input that was a reproducer itself.
  void inherit(const v1::Replay &replay);

  /// Notes the limit that `reply` ran into, if any. No file can set one.
  void noteLimit(const v1::CompileResponse &reply);

  /// Has the server write `module` and this record as a reproducer. With an
  /// empty module, the text is the record alone.
  absl::StatusOr<Reproducer> write(const Client &client, std::string module,
                                   v1::ReproducerOptions form = {}) const;

  /// As `-p` takes it. Empty leaves it to a record that the module ends with.
  std::string pipeline;
  v1::CompileOptions options;
  std::vector<InputFile> files;
  /// The file of constants that the module refers to, if it is a step.
  std::optional<InputFile> constants;
  /// Each completes "the reproducer lacks".
  std::vector<std::string> lacks;
  /// That of the failing compile.
  std::optional<std::chrono::milliseconds> timeout;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_RECORD_H
