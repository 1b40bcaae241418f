//===- Page.h - A trace as one HTML file ------------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TRACE_PAGE_H
#define MLIRD_CLIENT_MLIRD_TRACE_PAGE_H

#include "mlird/v1/compile.pb.h"

#include "absl/status/status.h"

#include <filesystem>

namespace mlird::client {

/// What `mlird check` found.
struct ValueMark {
  /// As its JSON has it. Empty for any other trace.
  std::string verdict;
  /// The steps that it blames, or could not check.
  std::vector<size_t> steps;
};

struct TracePage {
  std::string title;
  /// The input and each pass, without `ir`. A failing pass is the last.
  std::vector<v1::TraceStep> steps;
  /// For each step, the file with its IR. Empty if it has none of its own.
  std::vector<std::filesystem::path> files;
  /// Gives the outcome and the diagnostics.
  v1::CompileResponse reply;
  /// The input as the user wrote it, and what diagnostics call it. It is shown
  /// if a diagnostic points at one of its lines.
  std::string_view source;
  std::string sourceName;
  ValueMark mark;
};

/// Writes a page that needs no other file and no network.
absl::Status writeTracePage(const TracePage &page,
                            const std::filesystem::path &output);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TRACE_PAGE_H
