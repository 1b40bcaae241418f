//===- Formats.cpp - Which front end a module is for ----------------------===//

#include "passes/Formats.h"

#include "passes/onnx/Passes.h"
#include "passes/stablehlo/Passes.h"
#include "passes/tf/Passes.h"
#include "passes/tflite/Passes.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace mlird {

/// A module is of the first format that it has a trace of. The order matters,
/// since TFLite modules carry `tf` attributes.
constexpr Format formats[] = {
    {{"onnx"},
     [](OpPassManager &passes) {
       passes.addPass(onnx::createOnnxToLinalgPass());
     },
     onnx::createFrontEnd},
    {{"tfl"},
     [](OpPassManager &passes) {
       passes.addPass(tflite::createTFLToLinalgPass());
     },
     tflite::createFrontEnd},
    {{"stablehlo", "chlo", "sdy"},
     [](OpPassManager &passes) {
       passes.addPass(stablehlo::createStablehloToLinalgPass());
     },
     stablehlo::createFrontEnd},
    {{"tf", "tf_executor", "tf_saved_model"},
     [](OpPassManager &passes) {
       passes.addPass(tf::createLowerGlobalsPass());
       passes.addPass(tf::createTFToLinalgPass());
     },
     tf::createFrontEnd},
};

ArrayRef<Format> getFormats() { return formats; }

/// fix-inputs adds these to a module of any format.
static bool isInputCast(Operation *op) {
  return isa<tensor::CastOp>(op) && isa<BlockArgument>(op->getOperand(0));
}

/// Whether `module` has TFLite's attributes, and no operator but the one that
/// TFLite borrows from TensorFlow.
static bool isBareTFLite(ModuleOp module) {
  auto isTFLite = [](NamedAttribute attribute) {
    return attribute.getName().strref().starts_with("tfl.");
  };
  auto findOperator = [](Operation *op) {
    OperationName name = op->getName();
    bool isBare = name.getStringRef() == "tf.If" || isInputCast(op) ||
                  llvm::is_contained({"arith", "builtin", "func"},
                                     name.getDialectNamespace());
    return isBare ? WalkResult::advance() : WalkResult::interrupt();
  };
  return llvm::any_of(module->getDiscardableAttrs(), isTFLite) &&
         !module.walk(findOperator).wasInterrupted();
}

static bool hasStablehloBounds(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto bounds = tensor ? dyn_cast_if_present<OpaqueAttr>(tensor.getEncoding())
                       : OpaqueAttr();
  return bounds && bounds.getDialectNamespace() == "stablehlo";
}

/// A graph with no operators is known by its attributes alone.
static DenseSet<StringRef> findDialects(ModuleOp module) {
  DenseSet<StringRef> dialects;
  module.walk([&](Operation *op) {
    if (!isInputCast(op))
      dialects.insert(op->getName().getDialectNamespace());
    if (isa<SymbolOpInterface>(op))
      for (NamedAttribute attribute : op->getDiscardableAttrs())
        dialects.insert(attribute.getName().strref().split('.').first);
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      if (llvm::any_of(function.getArgumentTypes(), hasStablehloBounds))
        dialects.insert("stablehlo");
  });
  dialects.erase("");
  if (isBareTFLite(module))
    dialects.insert("tfl");
  // Other formats pass JAX's attributes on, so those count only by themselves.
  if (dialects.contains("mhlo") && llvm::all_of(dialects, [](StringRef name) {
        return llvm::is_contained({"builtin", "func", "jax", "mhlo", "mlird"},
                                  name);
      }))
    dialects.insert("stablehlo");
  return dialects;
}

const Format *findFormat(ModuleOp module) {
  DenseSet<StringRef> present = findDialects(module);
  const Format *format = llvm::find_if(formats, [&](const Format &format) {
    return llvm::any_of(format.dialects,
                        [&](StringRef name) { return present.contains(name); });
  });
  return format == std::end(formats) ? nullptr : format;
}

std::unique_ptr<lowering::FrontEnd> createFrontEnd(const Format *format) {
  struct Upstream : lowering::FrontEnd {
    bool ownsDialect(StringRef) const override { return false; }
  };
  if (format)
    return format->createFrontEnd();
  return std::make_unique<Upstream>();
}

} // namespace mlird
