//===- XlaFunctions.cpp - Functions with jit_compile=True -----------------===//

#include "passes/tf/ToLinalg/XlaFunctions.h"

#include "passes/lowering/Core/Emitter.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace mlird::tf {

static bool mustCompile(Operation *op) {
  return llvm::any_of(
      ArrayRef<StringRef>{"_XlaMustCompile", "tf._XlaMustCompile"},
      [&](StringRef name) {
        auto flag = op->getAttrOfType<BoolAttr>(name);
        return flag && flag.getValue();
      });
}

/// TensorFlow's stateless branches and loops have other names in MLIR.
static bool isStatelessRandom(Operation *op) {
  return op->getName().getStringRef().starts_with("tf.Stateless");
}

LogicalResult checkXlaFunctions(ModuleOp module) {
  // The marked calls and functions, and then the functions that those reach.
  llvm::SetVector<Operation *> compiled;
  module.walk([&](Operation *op) {
    if (mustCompile(op))
      compiled.insert(op);
  });
  SymbolTable symbols(module);
  auto visit = [&](Operation *op) -> WalkResult {
    if (isStatelessRandom(op))
      return emitError(op->getLoc())
             << ErrorCode::CannotLower << "'" << op->getName()
             << "' is in a function with jit_compile=True, where TensorFlow "
                "gives other random numbers; save the model without "
                "jit_compile";
    op->getAttrDictionary().walk([&](FlatSymbolRefAttr name) {
      if (Operation *callee = symbols.lookup(name.getAttr()))
        compiled.insert(callee);
    });
    return success();
  };
  for (size_t next = 0; next < compiled.size(); ++next)
    if (compiled[next]->walk(visit).wasInterrupted())
      return failure();
  return success();
}

} // namespace mlird::tf
