//===- TraceSteps.h - Joining and completing a trace's steps ----*- C++ -*-===//

#ifndef MLIRD_PROTO_TRACESTEPS_H
#define MLIRD_PROTO_TRACESTEPS_H

#include "mlird/v1/compile.pb.h"

#include <optional>

namespace mlird {

/// The file that the `constants` of a trace's steps make up.
inline constexpr char traceConstantsName[] = "mlird-constants.bin";

/// Adds a piece to the last of `steps`, or begins the next with it.
inline void joinStep(google::protobuf::RepeatedPtrField<v1::TraceStep> &steps,
                     v1::TraceStep piece) {
  if (steps.empty() || steps.rbegin()->index() != piece.index())
    return steps.Add(std::move(piece));
  steps.rbegin()->mutable_ir()->append(piece.ir());
  steps.rbegin()->mutable_constants()->append(piece.constants());
}

/// A job that dies cannot say which pass it was in. This gives the step that
/// it would have sent after `last`, unless that was the end.
inline std::optional<v1::TraceStep> inferFailedStep(const v1::TraceStep &last,
                                                    double milliseconds) {
  if (last.pass().failed() || last.next_pass().empty())
    return std::nullopt;
  v1::TraceStep step;
  step.set_index(last.index() + 1);
  step.mutable_pass()->set_name(last.next_pass());
  step.mutable_pass()->set_ms(milliseconds);
  step.mutable_pass()->set_failed(true);
  return step;
}

} // namespace mlird

#endif // MLIRD_PROTO_TRACESTEPS_H
