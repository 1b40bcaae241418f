//===- TimingText.cpp - What --timing prints ------------------------------===//

#include "client/mlird/compile/TimingText.h"

#include "support/Text.h"

#include "absl/strings/str_format.h"

using namespace mlird;

std::string client::formatTiming(const std::string &file,
                                 const v1::CompileResult &result,
                                 double transferMs) {
  if (!result.has_timings())
    return "";
  const v1::Timings &timings = result.timings();
  double total = timings.total_ms() - timings.upload_ms() + transferMs;
  double rest = total;
  std::string table = "Timing of " + toPrintableLine(file) + ":\n";
  auto addRow = [&](const std::string &name, double ms) {
    absl::StrAppendFormat(&table, "%10.2f ms %3.0f%%  %s\n", ms,
                          total > 0 ? 100 * ms / total : 0, name);
    rest -= ms;
  };
  addRow("transfer", transferMs);
  addRow("queue", timings.queue_ms());
  // A job reports only the stages that it finished.
  if (timings.parse_ms())
    addRow("parse", timings.parse_ms());
  for (const v1::PassReport &pass : result.passes())
    addRow("pass " + toPrintableLine(pass.name()) +
               (pass.failed() ? " (failed)" : ""),
           pass.ms());
  if (timings.print_ms())
    addRow("print", timings.print_ms());
  addRow("other", std::max(rest, 0.0));
  addRow("total", total);
  if (uint64_t peak = result.peak_memory_bytes())
    absl::StrAppendFormat(&table, "%13s       peak memory\n", formatSize(peak));
  return table;
}
