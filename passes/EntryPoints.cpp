//===- EntryPoints.cpp - What a model offers its callers ------------------===//

#include "passes/EntryPoints.h"

#include "passes/Formats.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird {

static EntryPoint describe(func::FuncOp function, StringRef name,
                           const FrontEnd &frontEnd) {
  Signature all =
      readSignature(function, function.getResultTypes(), [&](Signature &ports) {
        frontEnd.namePorts(function, ports);
      });
  EntryPoint entry = {name.str(), function, {{}, std::move(all.outputs)}, {}};
  for (auto [index, port] : llvm::enumerate(all.inputs)) {
    if (frontEnd.isBoundArgument(function, index))
      continue;
    entry.signature.inputs.push_back(std::move(port));
    entry.arguments.push_back(index);
  }
  completeNames(entry.signature);
  return entry;
}

std::vector<EntryPoint> getEntryPoints(ModuleOp module) {
  std::unique_ptr<FrontEnd> frontEnd = createFrontEnd(findFormat(module));
  std::vector<EntryPoint> entries;
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isExternal())
      for (StringRef name : frontEnd->getEntryNames(function))
        entries.push_back(describe(function, name, *frontEnd));
  return entries;
}

} // namespace mlird
