//===- OperatorLists.cpp - Generates the manual's lists of operators ------===//

// Usage: operator-lists check|update FOLDER
// Fills the parts between markers in each FOLDER/*-operators.md from the front
// end's tables of ops.

#include "passes/onnx/Passes.h"
#include "passes/stablehlo/Passes.h"
#include "passes/tf/Passes.h"
#include "passes/tflite/Format/Operators.h"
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
/// each other dialect and for the targets of custom ops. The ops in `marked`
/// are bold.
static std::string makeTable(StringRef dialect, Names names,
                             const Names &marked = {}) {
  llvm::sort(names);
  std::map<std::string, Names> lines;
  for (const std::string &fullName : names) {
    auto [prefix, name] = StringRef(fullName).rsplit('.');
    std::string label = prefix == dialect ? name.take_front().upper()
                                          : ("`" + prefix + ".`").str();
    if (auto [op, target] = StringRef(fullName).split('('); !target.empty()) {
      label = ("`" + op.rsplit('.').second + "`").str();
      name = target.drop_back();
    }
    StringRef emphasis = is_contained(marked, fullName) ? "**" : "";
    lines[label].push_back((emphasis + "`" + name + "`" + emphasis).str());
  }
  std::string table = "\n| | Operators |\n|---|---|\n";
  for (const auto &[label, line] : lines)
    table += "| " + label + " | " + join(line, ", ") + " |\n";
  return table + "\n";
}

/// A paragraph of `names`, which wraps like the rest of the page.
static std::string makeList(Names names) {
  constexpr size_t width = 110;
  llvm::sort(names);
  Names lines(1);
  for (const std::string &name : names) {
    std::string word = "`" + name + (name == names.back() ? "`." : "`,");
    if (lines.back().size() + word.size() >= width)
      lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return "\n" + join(lines, "\n") + "\n\n";
}

/// Returns whether the page now holds `parts`, each between its own markers.
static bool fillPage(const std::string &path, ArrayRef<std::string> parts,
                     bool update) {
  auto page = MemoryBuffer::getFile(path);
  std::string text = page ? (*page)->getBuffer().str() : "";
  std::string filled;
  StringRef rest = text;
  for (const std::string &part : parts) {
    auto [before, marked] = rest.split(startMarker);
    if (!marked.contains(endMarker)) {
      errs() << path << " must hold these two lines for each of its "
             << parts.size() << " generated parts:\n"
             << startMarker << endMarker;
      return false;
    }
    filled += (before + startMarker + part + endMarker).str();
    rest = marked.split(endMarker).second;
  }
  filled += rest;
  if (filled == text)
    return true;
  if (!update) {
    errs() << path << " is stale: build the target update-docs\n";
    return false;
  }
  Error error = writeToOutput(path, [&](raw_ostream &output) {
    output << filled;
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
  const std::pair<StringRef, std::vector<std::string>> pages[] = {
      {"onnx", {makeTable("onnx", onnxNames)}},
      {"stablehlo", {makeTable("stablehlo", stablehlo::listOperators())}},
      {"tensorflow", {makeTable("tf", tf::listOperators())}},
      {"tflite",
       {makeTable("tfl", tflite::listOperators(),
                  tflite::listQuantizedOperators()),
        makeList(tflite::file::listUnsupported())}}};
  bool areCurrent = true;
  for (const auto &[format, parts] : pages)
    areCurrent &= fillPage((argv[2] + ("/" + format) + "-operators.md").str(),
                           parts, action == "update");
  return areCurrent ? 0 : 1;
}
