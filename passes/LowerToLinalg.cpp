//===- LowerToLinalg.cpp - Lowers any front end ---------------------------===//

#include "passes/Passes.h"
#include "passes/onnx/Passes.h"
#include "passes/stablehlo/Passes.h"
#include "passes/tf/Passes.h"
#include "passes/tflite/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace mlird {

#define GEN_PASS_DEF_LOWERTOLINALGPASS
#include "passes/Passes.h.inc"

namespace {

struct Format {
  /// The prefixes of its ops and attributes.
  std::array<StringRef, 3> dialects;
  void (*addPasses)(OpPassManager &);
};

/// A module is of the first format that it has a trace of. The order matters,
/// since TFLite modules carry `tf` attributes.
constexpr Format formats[] = {
    {{"onnx"},
     [](OpPassManager &passes) {
       passes.addPass(onnx::createOnnxToLinalgPass());
     }},
    {{"tfl"},
     [](OpPassManager &passes) {
       passes.addPass(tflite::createTFLToLinalgPass());
     }},
    {{"stablehlo", "chlo", "sdy"},
     [](OpPassManager &passes) {
       passes.addPass(stablehlo::createStablehloToLinalgPass());
     }},
    {{"tf", "tf_executor", "tf_saved_model"},
     [](OpPassManager &passes) {
       passes.addPass(tf::createLowerGlobalsPass());
       passes.addPass(tf::createTFToLinalgPass());
     }},
};

struct LowerToLinalg : impl::LowerToLinalgPassBase<LowerToLinalg> {
  void getDependentDialects(DialectRegistry &registry) const override;
  void runOnOperation() override;
};

} // namespace

/// Whether `module` has TFLite's attributes, and no operator but the one that
/// TFLite borrows from TensorFlow.
static bool isBareTFLite(ModuleOp module) {
  auto isTFLite = [](NamedAttribute attribute) {
    return attribute.getName().strref().starts_with("tfl.");
  };
  auto findOperator = [](Operation *op) {
    OperationName name = op->getName();
    bool isBare = name.getStringRef() == "tf.If" ||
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

void LowerToLinalg::getDependentDialects(DialectRegistry &registry) const {
  OpPassManager passes(ModuleOp::getOperationName());
  for (const Format &format : formats)
    format.addPasses(passes);
  passes.getDependentDialects(registry);
}

void LowerToLinalg::runOnOperation() {
  DenseSet<StringRef> present = findDialects(getOperation());
  const Format *format = llvm::find_if(formats, [&](const Format &format) {
    return llvm::any_of(format.dialects,
                        [&](StringRef name) { return present.contains(name); });
  });
  if (format == std::end(formats))
    return markAllAnalysesPreserved();
  OpPassManager passes(ModuleOp::getOperationName());
  format->addPasses(passes);
  if (failed(runPipeline(passes, getOperation())))
    signalPassFailure();
}

} // namespace mlird
