//===- OperatorLists.cpp - Generates the manual's lists of operators ------===//

// Usage: operator-lists check|update FOLDER
// Fills the part between two markers in each FOLDER/*-operators.md from the
// front end's table of op lowerings.

#include "passes/onnx/Passes.h"
#include "passes/stablehlo/Passes.h"
#include "passes/tf/Passes.h"
#include "passes/tflite/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace llvm;

using Names = std::vector<std::string>;

static constexpr StringLiteral startMarker =
    "<!-- Generated: cmake --build build --target update-docs -->\n";
static constexpr StringLiteral endMarker = "<!-- End of generated text -->\n";

/// A table with a line for each initial of the ops in `dialect`, and one for
/// each other dialect. The ops in `marked` are bold.
static std::string makeTable(StringRef dialect, Names names,
                             const Names &marked = {}) {
  llvm::sort(names);
  std::map<std::string, Names> lines;
  for (const std::string &fullName : names) {
    auto [prefix, name] = StringRef(fullName).split('.');
    std::string label = prefix == dialect ? name.take_front().upper()
                                          : ("`" + prefix + ".`").str();
    StringRef emphasis = is_contained(marked, fullName) ? "**" : "";
    lines[label].push_back((emphasis + "`" + name + "`" + emphasis).str());
  }
  std::string table = "\n| | Operators |\n|---|---|\n";
  for (const auto &[label, line] : lines)
    table += "| " + label + " | " + join(line, ", ") + " |\n";
  return table + "\n";
}

/// Returns whether the page now holds `table`.
static bool fillPage(const std::string &path, StringRef table, bool update) {
  auto page = MemoryBuffer::getFile(path);
  std::string text = page ? (*page)->getBuffer().str() : "";
  auto [before, rest] = StringRef(text).split(startMarker);
  if (!rest.contains(endMarker)) {
    errs() << path << " must hold these two lines:\n"
           << startMarker << endMarker;
    return false;
  }
  auto [found, after] = rest.split(endMarker);
  if (found == table)
    return true;
  if (!update) {
    errs() << path << " is stale: build the target update-docs\n";
    return false;
  }
  Error error = writeToOutput(path, [&](raw_ostream &output) {
    output << before << startMarker << table << endMarker << after;
    return Error::success();
  });
  if (!error)
    return true;
  errs() << toString(std::move(error)) << "\n";
  return false;
}

int main(int argc, char **argv) {
  using namespace mlird;
  StringRef action = argc == 3 ? argv[1] : "";
  if (action != "check" && action != "update") {
    errs() << "Usage: operator-lists check|update FOLDER\n";
    return 2;
  }
  // The importer's op for an omitted input is no operator of ONNX.
  Names onnxNames = onnx::listOperators();
  llvm::erase(onnxNames, "onnx.NoValue");
  const std::pair<StringRef, std::string> tables[] = {
      {"onnx", makeTable("onnx", onnxNames)},
      {"stablehlo", makeTable("stablehlo", stablehlo::listOperators())},
      {"tensorflow", makeTable("tf", tf::listOperators())},
      {"tflite", makeTable("tfl", tflite::listOperators(),
                           tflite::listQuantizedOperators())}};
  bool areCurrent = true;
  for (const auto &[format, table] : tables)
    areCurrent &= fillPage((argv[2] + ("/" + format) + "-operators.md").str(),
                           table, action == "update");
  return areCurrent ? 0 : 1;
}
