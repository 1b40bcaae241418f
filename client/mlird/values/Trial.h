//===- Trial.h - The original's answer to one set of inputs -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_TRIAL_H
#define MLIRD_CLIENT_MLIRD_VALUES_TRIAL_H

#include "client/mlird/values/Rounding.h"

#include <functional>

namespace mlird::client {

struct Difference {
  enum class Kind { Value, Shape, FailedCheck, Crash, Hang };

  Kind kind;
  /// The position of the call in its sequence.
  size_t call;
  /// For a value or a shape: the result or the memref argument.
  const Port *port = nullptr;
  /// For a value: the one that is furthest off, and how many are off of all.
  Shape index;
  size_t count = 0, total = 0;
  /// Two values, two shapes, or in `after` what became of the call.
  std::string before, after;
  bool readsUnsetMemory = false;
};

/// With all of its members empty, the values are the same.
struct Judgement {
  std::optional<Difference> difference;
  /// What differs by no more than rounding explains, as "'y' of 'main'".
  std::string rounded;
  /// Why the values could not be compared. InvalidArgument is for inputs that
  /// the module no longer takes.
  absl::Status doubt;
  /// Whether the doubt is that the original may be undefined on these inputs.
  bool isUndefined = false;
};

/// A sequence of calls on which the original is defined.
class Trial {
public:
  /// The error says what the original does, so that the calls prove nothing. It
  /// is DeadlineExceeded if that took over `seconds`.
  static absl::StatusOr<Trial> begin(Program &original, Calls calls,
                                     double seconds);

  const Calls &getCalls() const { return calls; }
  /// The processor time of one run of the original.
  double getSeconds() const { return outcome.seconds; }
  bool givesOnlyNaN() const;

  Judgement judge(Program &changed, const Tolerance &tolerance,
                  double timeLimit);
  /// Compares with what the calls expect.
  Judgement judgeExpected(Tolerance tolerance);

private:
  /// Gives the runs of the changed module in the other rounding modes.
  using GetVariants = std::function<const std::vector<Outcome> &()>;

  Trial(Program &original, Calls calls, Outcome outcome, bool takesSpread)
      : original(&original), calls(std::move(calls)),
        outcome(std::move(outcome)), takesSpread(takesSpread) {}

  const std::vector<Outcome> &getVariants();
  Judgement judgeRun(Program &changed, runner::Conditions conditions,
                     const Tolerance &tolerance, double timeLimit);
  void judgeOutput(size_t call, size_t output, const Tensor &changed,
                   const Tolerance &tolerance, const GetVariants &getOwn,
                   Judgement &judgement);
  void judgeEnd(const Outcome &run, Program::Form form, Judgement &judgement);
  std::string findUndefined(Program &changed, runner::Conditions conditions,
                            const Outcome &run);

  Program *original;
  Calls calls;
  Outcome outcome;
  /// Whether the original gives the same for memrefs that are not dense.
  bool takesSpread;
  std::optional<bool> readsUnsetMemory;
  /// Made when the first difference needs them.
  std::optional<std::vector<Outcome>> variants;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_TRIAL_H
