//===- TraceSteps.h - What all three programs know of a trace ---*- C++ -*-===//

#ifndef MLIRD_PROTO_TRACESTEPS_H
#define MLIRD_PROTO_TRACESTEPS_H

#include "mlird/v1/compile.pb.h"

#include <optional>

namespace mlird {

/// Adds a piece to the last of `steps`, or begins the next with it.
inline void joinStep(google::protobuf::RepeatedPtrField<v1::TraceStep> &steps,
                     v1::TraceStep piece) {
  if (!steps.empty() && steps.rbegin()->index() == piece.index())
    steps.rbegin()->mutable_ir()->append(piece.ir());
  else
    steps.Add(std::move(piece));
}

/// The name of the step that a `remaining_pipeline` begins with, if it has one.
///
///   builtin.module(func.func(a{x=1}),b)  ->  a
///   builtin.module(any(a,b),c)           ->  a,b
inline std::string nameNextStep(std::string_view pipeline) {
  std::string names, word;
  int braces = 0, depth = 0;
  for (char c : pipeline) {
    braces += (c == '{') - (c == '}');
    if (braces > 0 || c == '}')
      continue;
    if (c != '(' && c != ')' && c != ',') {
      word += c;
      continue;
    }
    if (c != '(' && !word.empty())
      names += (names.empty() ? "" : ",") + word;
    word.clear();
    depth += (c == '(') - (c == ')');
    if (c != '(' && depth <= 1)
      break;
  }
  return names;
}

/// A job that dies cannot say which pass it was in. This gives the step that
/// it would have sent after `last`, unless that was the end.
inline std::optional<v1::TraceStep> inferFailedStep(const v1::TraceStep &last,
                                                    double milliseconds) {
  std::string name = nameNextStep(last.remaining_pipeline());
  if (last.pass().failed() || name.empty())
    return std::nullopt;
  v1::TraceStep step;
  step.set_index(last.index() + 1);
  step.mutable_pass()->set_name(std::move(name));
  step.mutable_pass()->set_ms(milliseconds);
  step.mutable_pass()->set_failed(true);
  return step;
}

} // namespace mlird

#endif // MLIRD_PROTO_TRACESTEPS_H
