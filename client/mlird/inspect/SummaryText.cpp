//===- SummaryText.cpp - A model's summary, for a reader ------------------===//

#include "client/mlird/inspect/SummaryText.h"

#include "support/Text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include <nlohmann/json.hpp>

using namespace mlird;
using Json = nlohmann::json;
using Row = std::vector<std::string>;

// The worker may be anyone's, so no field is taken to exist or to have a type.

static const Json &get(const Json &object, const char *key) {
  static const Json missing;
  return object.contains(key) ? object[key] : missing;
}

static uint64_t toCount(const Json &value) {
  return value.is_number_unsigned() ? value.get<uint64_t>() : 0;
}

static std::string toText(const Json &value) {
  if (value.is_string())
    return toPrintableLine(value.get_ref<const std::string &>());
  if (value.is_number_float())
    return absl::StrFormat("%g", value.get<double>());
  return value.is_number() ? value.dump() : "?";
}

static std::string formatShape(const Json &port) {
  if (!get(port, "shape").is_array())
    return "of unknown rank";
  const Json &names = get(port, "dims");
  Row sizes;
  for (const Json &size : get(port, "shape"))
    sizes.push_back(
        toText(size.is_null() && names.is_array() && sizes.size() < names.size()
                   ? names[sizes.size()]
                   : size));
  return "[" + absl::StrJoin(sizes, ", ") + "]";
}

static std::string formatQuantization(const Json &quantization) {
  const Json &scales = get(quantization, "scales");
  const Json &zeroPoints = get(quantization, "zero_points");
  if (scales.empty() || zeroPoints.empty())
    return "";
  if (scales.size() > 1)
    return absl::StrCat(scales.size(), " scales along axis ",
                        toText(get(quantization, "axis")));
  return absl::StrCat("scale ", toText(scales.front()), ", zero point ",
                      toText(zeroPoints.front()));
}

static Row describePort(const Json &port) {
  return {toText(get(port, "name")),
          toText(get(port, "dtype")) + " " + formatShape(port),
          formatQuantization(get(port, "quantization"))};
}

/// Aligns the columns, except behind a very long cell.
static std::string formatTable(const std::string &heading,
                               const std::vector<Row> &rows) {
  constexpr size_t maxWidth = 48;
  std::map<size_t, size_t> widths;
  for (const Row &row : rows)
    for (size_t i = 0; i < row.size(); ++i)
      if (row[i].size() <= maxWidth)
        widths[i] = std::max(widths[i], row[i].size());
  std::string text = heading + (rows.empty() ? ": none\n" : ":\n");
  for (const Row &row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      absl::StrAppendFormat(&text, "  %-*s", int(widths[i]), row[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

static std::string formatEntries(const Json &entries) {
  std::string text = entries.empty() ? "Entry points: none\n\n" : "";
  for (const Json &entry : entries) {
    std::vector<Row> rows;
    for (std::string role : {"input", "output"}) {
      for (const Json &port : get(entry, (role + "s").c_str())) {
        Row &row = rows.emplace_back(describePort(port));
        row.insert(row.begin(), role);
      }
    }
    text += formatTable("Entry point " + toText(get(entry, "name")), rows);
    text += '\n';
  }
  return text;
}

static std::string formatOperators(const Json &operators) {
  std::vector<Row> rows;
  for (const Json &item : operators) {
    uint64_t failing = toCount(get(item, "unsupported"));
    rows.push_back(
        {toText(get(item, "name")), toText(get(item, "count")),
         failing ? absl::StrCat(failing, " cannot be lowered") : ""});
  }
  return formatTable("Operators", rows);
}

static std::string formatProblems(const Json &problems) {
  constexpr size_t maxNodes = 3;
  if (problems.empty())
    return "Everything can be lowered.\n";
  std::string text = "Cannot be lowered:\n";
  for (const Json &problem : problems) {
    const Json &name = get(problem, "operator"), &nodes = get(problem, "nodes");
    absl::StrAppend(&text, "  ", name.is_null() ? "" : toText(name) + ": ",
                    toText(get(problem, "reason")), " [",
                    toText(get(problem, "code")), "]\n");
    Row shown;
    for (const Json &node : nodes)
      if (shown.size() < maxNodes && !toText(node).empty())
        shown.push_back(toText(node));
    if (shown.empty())
      continue;
    size_t rest = nodes.size() - shown.size();
    absl::StrAppend(&text, "    at ", absl::StrJoin(shown, ", "),
                    rest ? absl::StrCat(" and ", rest, " more") : "", "\n");
  }
  return text +
         "An operator that depends on one of these may have been checked "
         "only by its name.\n";
}

std::optional<std::string> client::formatSummary(std::string_view summary,
                                                 bool asJson) {
  // Printing recurses.
  auto isShallow = [](int depth, Json::parse_event_t, Json &) {
    return depth < 32;
  };
  Json parsed = Json::parse(summary, isShallow, /*allow_exceptions=*/false);
  if (!parsed.is_object())
    return std::nullopt;
  if (asJson)
    return parsed.dump(-1, ' ', /*ensure_ascii=*/true) + "\n";

  std::vector<Row> state;
  for (const Json &variable : get(parsed, "state"))
    state.push_back(describePort(variable));
  const Json &weights = get(parsed, "weights");
  uint64_t count = toCount(get(weights, "count"));
  return absl::StrCat(formatEntries(get(parsed, "entries")),
                      formatTable("State", state), "\nWeights: ", count,
                      count == 1 ? " tensor, " : " tensors, ",
                      formatSize(toCount(get(weights, "bytes"))), "\n\n",
                      formatOperators(get(parsed, "operators")), "\n",
                      formatProblems(get(parsed, "problems")));
}
