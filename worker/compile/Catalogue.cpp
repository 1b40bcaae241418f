//===- Catalogue.cpp - The passes that this worker has --------------------===//

#include "worker/compile/Catalogue.h"

#include "support/Bytes.h"
#include "support/Text.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace mlird;
using llvm::StringRef;

/// The registry cannot be walked. It can only print itself to standard output.
static absl::StatusOr<Bytes> printRegistry() {
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file, createMemoryFile("passes"));
  FileDescriptor original(dup(STDOUT_FILENO));
  llvm::outs().flush();
  dup2(file.get(), STDOUT_FILENO);
  mlir::printRegisteredPasses();
  llvm::outs().flush();
  dup2(original.get(), STDOUT_FILENO);
  return Bytes::load(file.get());
}

/// Reads lines of these forms:
///
///   Passes:
///     --canonicalize            -   Canonicalize operations
///       --region-simplify=<value> - Perform control flow optimizations
///       =disabled               -   Don't run any control-flow simplification.
///   Pass Pipelines:
absl::StatusOr<v1::ListPassesResponse> mlird::listPasses() {
  MLIRD_ASSIGN_OR_RETURN(Bytes text, printRegistry());
  v1::ListPassesResponse catalogue;
  v1::Pass *pass = nullptr;
  v1::PassOption *option = nullptr;
  bool inPipelines = false;
  for (StringRef line : llvm::split(text.view(), '\n')) {
    auto [head, tail] = line.split(" - ");
    std::string summary = toValidUtf8(tail.trim());
    if (line.trim() == "Pass Pipelines:") {
      inPipelines = true;
    } else if (head.consume_front("  --")) {
      pass = catalogue.add_passes();
      pass->set_name(toValidUtf8(head.trim()));
      pass->set_summary(summary);
      pass->set_is_pipeline(inPipelines);
      option = nullptr;
    } else if (pass && head.consume_front("    --")) {
      auto [name, type] = head.trim().split('=');
      option = pass->add_options();
      option->set_name(toValidUtf8(name));
      option->set_type(toValidUtf8(type.trim("<>")));
      option->set_summary(summary);
    } else if (option && head.consume_front("    =")) {
      option->add_choices(toValidUtf8(head.trim()));
    }
  }
  std::sort(catalogue.mutable_passes()->pointer_begin(),
            catalogue.mutable_passes()->pointer_end(),
            [](const v1::Pass *a, const v1::Pass *b) {
              return a->name() < b->name();
            });
  return catalogue;
}
