//===- Script.cpp - A request's transform script --------------------------===//

#include "worker/compile/Script.h"

#include "worker/compile/Host.h"
#include "worker/compile/Input.h"

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using transform::TransformDialect;

static Operation *findEntryPoint(ModuleOp module) {
  Operation *entry = nullptr;
  module.walk([&](SymbolOpInterface symbol) {
    if (symbol.getName() == TransformDialect::kTransformEntryPointSymbolName)
      entry = symbol;
  });
  return entry;
}

LogicalResult mlird::loadScript(StringRef name, ModuleOp payload,
                                CompileHost &host,
                                DiagnosticReporter &reporter) {
  MLIRContext *context = payload.getContext();
  Location whole = FileLineColLoc::get(context, name, 0, 0);
  std::optional<StringRef> content = host.readFile(name);
  if (!content)
    return emitError(whole, "the request lacks this transform script");
  OwningOpRef<ModuleOp> script =
      readMlir({*content, name},
               ParserConfig(context, /*verifyAfterParse=*/false), reporter);
  if (!script)
    return failure();

  // Upstream would run the payload's and say nothing.
  Operation *entry = findEntryPoint(*script);
  if (Operation *rival = entry ? findEntryPoint(payload) : nullptr)
    return emitError(rival->getLoc())
           << "the input has a script of its own; leave out --transform, or "
              "remove this one";
  // A library's symbols are at its top, and a script may have a module to
  // itself.
  if (auto holder = entry ? dyn_cast<ModuleOp>(entry->getParentOp()) : nullptr;
      holder && holder != *script) {
    holder->remove();
    script = holder;
  }
  return context->getOrLoadDialect<TransformDialect>()->loadIntoLibraryModule(
      std::move(script));
}
