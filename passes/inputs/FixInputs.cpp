//===- FixInputs.cpp - The fix-inputs pass --------------------------------===//

// With shapes=x=8 and values=n=2:
//
//   func @f(%x: tensor<?xf32>,       func @f(%x: tensor<8xf32>) {
//           %n: tensor<i32>) {   =>    %0 = tensor.cast %x to tensor<?xf32>
//     call @g(%x, %n)                  %n = constant dense<2> : tensor<i32>
//                                      call @g(%0, %n)
//
// Lowering sees through the cast, and infers all other shapes anew.

#include "passes/Formats.h"
#include "passes/Passes.h"
#include "passes/inputs/Plan.h"
#include "passes/inputs/ResultShapes.h"
#include "passes/lowering/TFCommon/PortNames.h"
#include "passes/onnx/IR/OnnxDialect.h"
#include "passes/stablehlo/IR/Dialect.h"
#include "passes/tf/IR/Ops.h"
#include "passes/tf/IR/SavedModel.h"
#include "passes/tflite/IR/Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird::inputs;
using mlird::lowering::FrontEnd;

namespace mlird {

#define GEN_PASS_DEF_FIXINPUTSPASS
#include "passes/Passes.h.inc"

/// a%2Cb  ->  a,b
static std::string unescape(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    uint8_t byte = text.front();
    bool isEscape = text.size() > 2 && byte == '%' &&
                    llvm::tryGetHexFromNibbles(text[1], text[2], byte);
    plain += char(byte);
    text = text.drop_front(isEscape ? 3 : 1);
  }
  return plain;
}

static LogicalResult readRequests(ArrayRef<std::string> options,
                                  Location location,
                                  std::vector<Request> &requests) {
  for (const std::string &option : options) {
    std::string text = unescape(option);
    // Only the name may hold another.
    size_t equals = text.rfind('=');
    if (equals == std::string::npos)
      return emitError(location) << "expected an input's name, '=' and its "
                                    "shape or value, but got '"
                                 << text << "'";
    requests.push_back({text.substr(0, equals), text.substr(equals + 1)});
  }
  return success();
}

/// Callers within the module get a copy, which still takes any input.
static LogicalResult separateFromCallers(func::FuncOp function,
                                         ModuleOp module) {
  if (SymbolTable::symbolKnownUseEmpty(function, module))
    return success();
  func::FuncOp copy = function.clone();
  copy.setPrivate();
  copy->removeAttr(tf::exportedNamesAttrName);
  copy->removeAttr("tf.entry_function");
  copy.removeArgAttrsAttr();
  copy.removeResAttrsAttr();
  StringAttr name = SymbolTable(module).insert(copy);
  if (failed(SymbolTable::replaceAllSymbolUses(function, name, module)))
    return emitError(function.getLoc())
           << "cannot fix the inputs of '" << function.getName()
           << "', since ops of unknown dialects may call it";
  return success();
}

static void setType(OpBuilder &b, BlockArgument argument, Type type,
                    const FrontEnd &frontEnd) {
  Type declared = argument.getType();
  argument.setType(type);
  // A front end's unregistered ops accept any shape. Others may be verified.
  SmallVector<OpOperand *> strict;
  for (OpOperand &use : argument.getUses())
    if (OperationName user = use.getOwner()->getName();
        user.isRegistered() ||
        !frontEnd.ownsDialect(user.getDialectNamespace()))
      strict.push_back(&use);
  if (strict.empty())
    return;
  Location location = argument.getLoc();
  Value cast =
      isa<TensorType>(type)
          ? Value(tensor::CastOp::create(b, location, declared, argument))
          : Value(memref::CastOp::create(b, location, declared, argument));
  for (OpOperand *use : strict)
    use->set(cast);
}

static LogicalResult setValue(OpBuilder &b, const Input &input,
                              const FrontEnd &frontEnd) {
  BlockArgument argument = input.argument;
  auto elements = dyn_cast<DenseElementsAttr>(input.value);
  Value constant =
      elements
          ? frontEnd.createConstant(b, argument.getLoc(), elements,
                                    argument.getType())
          : Value(arith::ConstantOp::create(b, argument.getLoc(), input.value));
  Type element = getElementTypeOrSelf(argument);
  if (constant.getType() != argument.getType() ||
      (constant.getDefiningOp<arith::ConstantOp>() &&
       !element.isSignlessIntOrIndexOrFloat()))
    return emitError(argument.getLoc())
           << "cannot fix the value of input '" << input.port.name
           << "': the module's dialects have no constant of " << element;
  argument.replaceAllUsesWith(constant);
  return success();
}

static LogicalResult carryOut(FunctionPlan &plan, const FrontEnd &frontEnd) {
  func::FuncOp function = plan.function;
  OpBuilder b(function);
  // Each op goes first, so a constant comes before the cast that uses it.
  for (Input &input : llvm::reverse(plan.inputs)) {
    b.setInsertionPointToStart(&function.front());
    if (input.port.type != input.argument.getType())
      setType(b, input.argument, input.port.type, frontEnd);
    b.setInsertionPointToStart(&function.front());
    if (input.value && failed(setValue(b, input, frontEnd)))
      return failure();
  }
  function.setFunctionType(b.getFunctionType(
      function.front().getArgumentTypes(), function.getResultTypes()));
  for (const Input &input : plan.inputs) {
    if (!input.value)
      continue;
    unsigned index = input.argument.getArgNumber();
    lowering::tfcommon::unlistArgument(function, index);
    if (failed(function.eraseArgument(index)))
      return failure();
  }
  llvm::erase_if(plan.inputs,
                 [](const Input &input) { return input.value != nullptr; });
  return success();
}

/// A name may depend on the other inputs, as `arg1` does.
static void keepNames(ModuleOp module, ArrayRef<FunctionPlan> plans) {
  for (EntryPoint &entry : getEntryPoints(module)) {
    const FunctionPlan *plan =
        llvm::find_if(plans, [&](const FunctionPlan &plan) {
          return plan.function == entry.function;
        });
    if (plan == plans.end())
      continue;
    for (auto [input, port] :
         llvm::zip_equal(plan->inputs, entry.signature.inputs))
      if (port.name != input.port.name)
        entry.function.setArgAttr(
            input.argument.getArgNumber(), lowering::nameAttribute,
            StringAttr::get(module.getContext(), input.port.name));
  }
}

namespace {

struct FixInputs : impl::FixInputsPassBase<FixInputs> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    lowering::registerOutputDialects(registry);
    registry.insert<memref::MemRefDialect, onnx::OnnxDialect,
                    stablehlo::StablehloDialect, tf::TFDialect,
                    tflite::TFLDialect>();
  }

  void runOnOperation() override {
    if (failed(fix(getOperation())))
      signalPassFailure();
  }

  LogicalResult fix(ModuleOp module) {
    std::vector<Request> shapeRequests, valueRequests;
    if (failed(readRequests(shapes, module.getLoc(), shapeRequests)) ||
        failed(readRequests(values, module.getLoc(), valueRequests)))
      return failure();
    auto plans = planInputs(module, shapeRequests, valueRequests);
    if (failed(plans))
      return failure();

    const Format *format = findFormat(module);
    std::unique_ptr<FrontEnd> frontEnd = createFrontEnd(format);
    SmallVector<func::FuncOp> functions;
    for (FunctionPlan &plan : *plans) {
      functions.push_back(plan.function);
      if (failed(separateFromCallers(plan.function, module)) ||
          failed(carryOut(plan, *frontEnd)))
        return failure();
    }
    keepNames(module, *plans);
    return format || functions.empty() ? success()
                                       : narrowResults(module, functions);
  }
};

} // namespace
} // namespace mlird
