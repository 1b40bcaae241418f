//===- SummaryText.h - A model's summary, for a reader ----------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_INSPECT_SUMMARYTEXT_H
#define MLIRD_CLIENT_MLIRD_INSPECT_SUMMARYTEXT_H

#include <optional>
#include <string>

namespace mlird::client {

/// Gives a worker's summary as text or as one line of JSON, with no control
/// character of the model's. Gives nothing if it is no JSON object.
std::optional<std::string> formatSummary(std::string_view summary, bool asJson);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_INSPECT_SUMMARYTEXT_H
