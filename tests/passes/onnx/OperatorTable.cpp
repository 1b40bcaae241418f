//===- OperatorTable.cpp - Keeps the manual's list true -------------------===//

// Usage: onnx-operator-table check|update PAGE
// The table in PAGE is what stands between the two markers.

#include "passes/onnx/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace llvm;

static constexpr StringLiteral startMarker =
    "<!-- Generated: cmake --build build --target update-docs -->\n";
static constexpr StringLiteral endMarker = "<!-- End of generated text -->\n";

static std::string makeTable() {
  std::map<char, std::vector<std::string>> byInitial;
  for (const std::string &name : mlird::onnx::listOperators())
    byInitial[name.front()].push_back(name);
  std::string table = "| | Operators |\n|---|---|\n";
  for (const auto &[initial, names] : byInitial)
    table +=
        "| " + std::string(1, initial) + " | " + join(names, ", ") + " |\n";
  return table;
}

int main(int argc, char **argv) {
  auto page = MemoryBuffer::getFile(argc == 3 ? argv[2] : "");
  StringRef text = page ? (*page)->getBuffer() : "";
  if (!text.contains(startMarker) || !text.contains(endMarker)) {
    errs() << "expected check or update, and a page with both markers\n";
    return 2;
  }
  std::string wanted = (text.split(startMarker).first + startMarker +
                        makeTable() + endMarker + text.split(endMarker).second)
                           .str();
  if (StringRef(argv[1]) == "update") {
    std::error_code error;
    raw_fd_ostream(argv[2], error) << wanted;
    return bool(error);
  }
  if (text != wanted)
    errs() << argv[2] << " is stale: build the target update-docs\n";
  return text != wanted;
}
