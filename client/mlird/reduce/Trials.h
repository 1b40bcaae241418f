//===- Trials.h - The jobs of a reduction -----------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_REDUCE_TRIALS_H
#define MLIRD_CLIENT_MLIRD_REDUCE_TRIALS_H

#include "client/mlird/reduce/KeptDifference.h"
#include "client/mlird/trace/Failure.h"

namespace mlird::client {

/// A module and its pipeline.
struct Case {
  /// As `-p` takes it.
  std::string getPipeline() const;

  std::string module;
  std::vector<std::string> passes;
  /// Whether `passes` holds the user's pipeline in one piece.
  bool isWhole = false;
  /// For each kind of edit, the number of places in the module.
  std::vector<uint64_t> places;
};

/// Nothing if there is no such case; an error if a job was not served.
using Candidate = absl::StatusOr<std::optional<Case>>;

/// Makes smaller cases on the server, and compiles them there. Once `begin` has
/// returned, threads may share it.
class Trials {
public:
  Trials(const Arguments &arguments, const Configuration &configuration,
         const Client &client, ReadFiles &readFiles);

  /// Notes how the input fails, and gives it as text that fails so too. Prints
  /// the diagnostics of an input that cannot be read.
  absl::StatusOr<Case> begin();

  Candidate edit(const Case &start, const v1::ShrinkEdit &edit) const;
  /// Puts the first `count` passes behind the module.
  Candidate runAhead(const Case &start, size_t count) const;

  absl::StatusOr<bool> stillFails(const Case &candidate) const;

  /// Gives text that fails with no flag and no other file.
  absl::StatusOr<Reproducer> toReproducer(const Case &failing) const;

  std::string describeFailure() const;
  /// Whether the failure is `--timeout`, which time in a queue brings on too.
  bool isTimeout() const { return timedOut; }

  bool hasScript() const { return !record.options.transform_script().empty(); }

private:
  absl::Status noteFailure();
  /// Takes in what the server found in the input, which is now `module`.
  absl::Status noteInput(const v1::ShrinkReport &report,
                         const std::string &module);
  CompileJob makeCompile(InputFile module, const std::string &passes) const;
  /// A job that only gives a module as text.
  CompileJob makeRewrite(InputFile module, const std::string &passes) const;
  InputFile toFile(std::string module) const;

  const Arguments &arguments;
  const Configuration &configuration;
  const Client &client;
  /// With the whole pipeline.
  Record record;
  JobSender sender;
  InputFile input;
  Failure failure;
  /// With --check, this is kept in place of `failure`.
  std::optional<KeptDifference> difference;
  bool timedOut = false;
  /// How modules are printed.
  v1::CompileOptions printing;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_REDUCE_TRIALS_H
