//===- FixedInputs.cpp - --input-shape and --input-value ------------------===//

#include "worker/compile/FixedInputs.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird;

/// Hides what would mean something in a pipeline, as the pass expects:
///   a,b=1  ->  a%2Cb=1
static std::string escape(StringRef text) {
  std::string escaped;
  for (char c : text)
    if (llvm::isAlnum(c) || StringRef("+-./:=?_").contains(c))
      escaped += c;
    else
      escaped += "%" + llvm::toHex(StringRef(&c, 1));
  // The parser of lists would drop an empty entry.
  return escaped.empty() ? "%20" : escaped;
}

LogicalResult mlird::addFixInputsPass(const v1::CompileOptions &options,
                                      PassManager &manager) {
  if (options.input_shapes().empty() && options.input_values().empty())
    return success();
  Location nowhere = UnknownLoc::get(manager.getContext());
  const PassInfo *pass = PassInfo::lookup("fix-inputs");
  if (!pass)
    return emitError(nowhere)
           << "this toolchain cannot fix an input's shape or value, since it "
              "lacks mlird's passes; call mlird::registerOwn in its worker";
  auto list = [](const auto &entries) {
    return "{" + llvm::join(llvm::map_range(entries, escape), ",") + "}";
  };
  return pass->addToPipeline(manager,
                             "shapes=" + list(options.input_shapes()) +
                                 " values=" + list(options.input_values()),
                             [&](const Twine &message) -> LogicalResult {
                               return emitError(nowhere, message);
                             });
}
