//===- Program.h - A compiled module that is run many times -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_PROGRAM_H
#define MLIRD_CLIENT_MLIRD_VALUES_PROGRAM_H

#include "client/mlird/model/LoadedModel.h"
#include "client/mlird/values/Calls.h"

namespace mlird::client {

/// What became of a sequence of calls.
struct Outcome {
  /// For each call that returned, the values of its `entry->listOutputs()`.
  std::vector<std::vector<Tensor>> outputs;
  /// Why the next call did not, as LoadedModel says it.
  absl::Status end;
  /// The signal that ended the process, or 0.
  int signal = 0;
  /// Processor time.
  double seconds = 0;
  /// Known only if all calls returned.
  runner::Poison poison = runner::Poison::None;
};

/// Runs a library in a confined process, which it replaces when that has ended.
/// Only the thread that loaded it may use it.
class Program {
public:
  struct Form {
    bool isPlain = true;
    /// Whether it may have instructions that this machine lacks.
    bool isForChosenCpu = false;
    unsigned threads = 1;
  };

  static absl::StatusOr<std::unique_ptr<Program>>
  load(FileDescriptor library, Form form, const Confinement &confinement);

  Program(FileDescriptor library, Form form, const Confinement &confinement,
          std::unique_ptr<LoadedModel> model)
      : library(std::move(library)), form(form), confinement(confinement),
        description(model->getDescription()), model(std::move(model)) {}

  const Description &getDescription() const { return description; }
  Form getForm() const { return form; }

  /// Gives this module's version of another module's entry point, or says why
  /// the two cannot be called in the same way.
  absl::StatusOr<EntryPoint> match(const EntryPoint &original) const;

  Outcome run(const Calls &calls, runner::Conditions conditions,
              double seconds);

private:
  absl::Status run(const Calls &calls, Outcome &outcome);

  FileDescriptor library;
  Form form;
  const Confinement &confinement;
  Description description;
  std::unique_ptr<LoadedModel> model;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_PROGRAM_H
