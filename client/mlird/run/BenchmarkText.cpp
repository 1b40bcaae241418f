//===- BenchmarkText.cpp - What --benchmark prints ------------------------===//

#include "client/mlird/run/BenchmarkText.h"

#include "support/Text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include <algorithm>

using namespace mlird;

static constexpr size_t mostNodesShown = 10;

/// Gives three digits, or all before the point, and a unit.
static std::string formatSeconds(double amount) {
  constexpr const char *units[] = {"s", "ms", "us", "ns"};
  size_t unit = 0;
  for (; amount < 1 && unit + 1 < std::size(units); ++unit)
    amount *= 1000;
  return absl::StrFormat("%.*f %s", (amount < 10) + (amount < 100), amount,
                         units[unit]);
}

std::string client::formatCallTime(runner::Measurement measurement) {
  std::vector<double> &samples = measurement.samples;
  std::ranges::sort(samples);
  auto getPercentile = [&](size_t percent) {
    return formatSeconds(samples[samples.size() * percent / 100]);
  };
  return absl::StrFormat(
      "time of a call: %s (median of %d calls; 80%% took %s to %s)\n",
      getPercentile(50), measurement.calls, getPercentile(10),
      getPercentile(90));
}

std::string client::formatSlowestNodes(const runner::Measurement &measurement) {
  std::vector<std::pair<double, std::string>> nodes;
  double total = 0;
  for (const auto &[name, seconds] : measurement.nodes) {
    nodes.emplace_back(seconds, name.empty() ? "(outside any node)" : name);
    total += seconds;
  }
  std::ranges::sort(nodes, std::greater());
  if (nodes.size() > mostNodesShown + 1) {
    std::string name =
        absl::StrCat("(", nodes.size() - mostNodesShown, " others)");
    double rest = 0;
    for (; nodes.size() > mostNodesShown; nodes.pop_back())
      rest += nodes.back().first;
    nodes.emplace_back(rest, name);
  }
  std::string table = "slowest nodes:\n";
  for (const auto &[seconds, name] : nodes)
    absl::StrAppendFormat(&table, "  %5.1f%% %9s  %s\n", 100 * seconds / total,
                          formatSeconds(seconds / measurement.calls),
                          toPrintableLine(name));
  return table;
}
