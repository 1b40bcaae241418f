//===- Advice.cpp - Steps for the ops that cannot be lowered --------------===//

#include "passes/tf/IR/Advice.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace mlird::tf {

static constexpr TFAdvice::Kind kinds[] = {
    {"^XlaCallModule$", "a JAX program, as jax2tf and Keras on JAX save it; "
                        "give mlird the function's jax.export instead"},
    {"^(Print(V2)?|StringFormat)$", "it prints or formats; take out tf.print"},
    {"PyFunc",
     "a callback into Python; take out tf.py_function and tf.numpy_function"},
    {"String|Table|^Parse.*Example",
     "it needs strings or a lookup table; save the model without the "
     "signatures or layers that use those"},
};

StringRef TFAdvice::adviseOn(Operation *op) const {
  return findAdvice(kinds, op->getName().stripDialect());
}

} // namespace mlird::tf
