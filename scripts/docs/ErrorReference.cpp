//===- ErrorReference.cpp - Makes the page of error codes -----------------===//

// Usage: error-reference check|update PAGE

#include "client/common/Explain.h"

#include <fstream>
#include <iostream>
#include <sstream>

static constexpr char introduction[] = R"(# Error codes

<!-- Generated from support/ErrorCodes.def: cmake --build build --target update-docs -->

Each error that is particular to mlird has a code, which stays the same in every release. The code is
the field `code` in [JSON output](command-line.md#json) and in the protocol. MLIR's own errors, such
as those of its parser and verifier, have no code unless an entry below covers them.

`mlird explain CODE` prints an entry of this page, and `mlird explain` lists the codes.
)";

static std::string makePage() {
  std::ostringstream page;
  page << introduction;
#define ERROR_GROUP(heading) page << "\n## " heading "\n";
#define ERROR_CODE(enumerator, name, ...)                                      \
  page << "\n### " name "\n\n" << mlird::client::explainErrorCode(name);
#include "support/ErrorCodes.def"
  return page.str();
}

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: error-reference check|update PAGE\n";
    return 2;
  }
  std::string wanted = makePage();
  if (std::string_view(argv[1]) == "update")
    std::ofstream(argv[2]) << wanted;
  std::ostringstream found;
  found << std::ifstream(argv[2]).rdbuf();
  if (found.str() != wanted)
    std::cerr << argv[2] << " is stale: build the target update-docs\n";
  return found.str() != wanted;
}
