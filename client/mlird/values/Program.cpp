//===- Program.cpp - A compiled module that is run many times -------------===//

#include "client/mlird/values/Program.h"

#include "client/mlird/tensors/TensorText.h"

using namespace mlird;
using namespace mlird::client;

absl::StatusOr<std::unique_ptr<Program>>
Program::load(FileDescriptor library, Form form,
              const Confinement &confinement) {
  MLIRD_ASSIGN_OR_RETURN(auto model, LoadedModel::load(library, &confinement));
  return std::make_unique<Program>(std::move(library), form, confinement,
                                   std::move(model));
}

/// A pass may make a size static or dynamic, or forget that an integer is
/// unsigned.
static bool isAlike(const Port &original, const Port &port) {
  auto isInteger = [](const Port &port) {
    return port.type->kind == ElementType::Signed ||
           port.type->kind == ElementType::Unsigned;
  };
  return original.shape.size() == port.shape.size() &&
         (original.type == port.type ||
          (isInteger(original) && isInteger(port) &&
           original.type->size == port.type->size)) &&
         (port.isInPlace || !original.isInPlace);
}

absl::StatusOr<EntryPoint> Program::match(const EntryPoint &original) const {
  absl::StatusOr<const EntryPoint *> found =
      description.findEntry(original.name);
  if (absl::IsNotFound(found.status()))
    return absl::UnknownError("it has no entry point '" + original.name + "'");
  if (!found.ok())
    return absl::UnknownError(found.status().message());
  EntryPoint entry = **found;
  if (!std::ranges::equal(original.inputs, entry.inputs, isAlike) ||
      !std::ranges::equal(original.results, entry.results, isAlike))
    return absl::UnknownError(
        "its entry point '" + original.name +
        "' has other arguments or results than the original's");
  // Bufferization may write to what was a tensor, which no caller could see.
  for (size_t i = 0; i < entry.inputs.size(); ++i) {
    entry.inputs[i].isInPlace = original.inputs[i].isInPlace;
    entry.inputs[i].type = original.inputs[i].type;
  }
  for (size_t i = 0; i < entry.results.size(); ++i)
    entry.results[i].type = original.results[i].type;
  return entry;
}

absl::Status Program::run(const Calls &calls, Outcome &outcome) {
  for (const Call &call : calls) {
    MLIRD_ASSIGN_OR_RETURN(EntryPoint entry, match(*call.entry));
    for (size_t i = 0; const Port &port : entry.inputs)
      if (const Shape &shape = call.inputs[i++].shape; !port.accepts(shape))
        return absl::InvalidArgumentError(
            "its input '" + port.name + "' is " + port.formatType() +
            ", which leaves out the shape " + formatShape(shape));
    MLIRD_ASSIGN_OR_RETURN(std::vector<Tensor> outputs,
                           model->call(entry, call.inputs, form.threads));
    outcome.outputs.push_back(std::move(outputs));
  }
  return absl::OkStatus();
}

Outcome Program::run(const Calls &calls, runner::Conditions conditions,
                     double seconds) {
  if (!model) {
    auto loaded = LoadedModel::load(library, &confinement);
    if (!loaded.ok())
      return {.end = absl::UnknownError(loaded.status().message())};
    model = *std::move(loaded);
  }
  model->restart(conditions);
  model->limitTime(seconds);
  Outcome outcome;
  outcome.end = run(calls, outcome);
  outcome.signal = model->getSignal();
  outcome.seconds = model->getSeconds();
  if (outcome.end.ok() && form.isPlain)
    outcome.poison = model->askForPoison();
  // Only after a failed check is the process sure to await the next request.
  if (!outcome.end.ok() && !absl::IsFailedPrecondition(outcome.end))
    model.reset();
  return outcome;
}
