//===- VariableOperators.cpp - Reading and assigning variables ------------===//

#include "passes/lowering/Builders/ControlFlow.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/tflite/IR/Resources.h"
#include "passes/tflite/ToLinalg/Operators.h"
#include "passes/tflite/ToLinalg/QuantizedNode.h"
#include "passes/tflite/ToLinalg/State.h"
#include "passes/tflite/ToLinalg/Variables.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::tflite {

namespace {
/// A global that `declareVariables` has named on an op.
class Global {
public:
  Global(Node &node, StringRef attribute)
      : symbol(node.getOp()->getAttrOfType<FlatSymbolRefAttr>(attribute)) {
    if (auto global =
            symbol ? SymbolTable::lookupNearestSymbolFrom<ml_program::GlobalOp>(
                         node.getOp(), symbol)
                   : nullptr)
      type = dyn_cast<RankedTensorType>(global.getType());
  }

  explicit operator bool() const { return static_cast<bool>(type); }

  Tensor load(Emitter &b) const {
    return Tensor(b, ml_program::GlobalLoadOp::create(b, type, symbol),
                  type.getElementType());
  }

  void store(Emitter &b, const Tensor &x) const {
    if (!b.require(x.getRank() == type.getRank(),
                   "a variable must keep its rank"))
      return;
    Shape shape = x.getShape();
    for (auto [size, fixed] : llvm::zip_equal(shape, type.getShape()))
      if (ShapedType::isStatic(fixed))
        size = fixed;
    Value value = requireShape(b, x, shape).getValue();
    if (b.hasFailed())
      return;
    if (value.getType() != type)
      value = tensor::CastOp::create(b, type, value);
    ml_program::GlobalStoreOp::create(b, symbol, value);
  }

  Scalar isSet(Emitter &b) const { return toScalar(b, load(b)); }
  void set(Emitter &b) const {
    store(b, constant(b, DenseElementsAttr::get(type, true)));
  }

private:
  FlatSymbolRefAttr symbol;
  RankedTensorType type;
};
} // namespace

Tensor loadState(Emitter &b, Node &node, unsigned operand) {
  Tensor given = node.input(operand);
  Global global(node, getStateName(operand));
  return global && !b.hasFailed()
             ? global.load(b).reinterpret(given.getElementType())
             : given;
}

void storeState(Emitter &b, Node &node, unsigned operand, const Tensor &x) {
  if (Global global{node, getStateName(operand)})
    global.store(b, reshape(b, x, node.input(operand).getShape()));
}

/// Each access knows its variable, so a handle is only a constant to pass on.
static Tensors lowerHandle(Emitter &b, Node &node) {
  node.ignore("container");
  node.ignore("shared_name");
  return {constant(
      b, DenseElementsAttr::get(RankedTensorType::get({}, b.getI32Type()), 0))};
}

static Tensors lowerRead(Emitter &b, Node &node) {
  node.input(0);
  Global global(node, globalName), flag(node, flagName);
  if (!global)
    return {b.fail("expected one operand and one result")};
  if (flag)
    b.require(flag.isSet(b), "a variable is read before it has a value");
  Type element = getResultType(b, node);
  return {global.load(b).reinterpret(isQuantized(element)
                                         ? Quantization::of(b, element).type
                                         : normalizeType(element))};
}

static Tensors lowerAssignment(Emitter &b, Node &node) {
  node.input(0);
  Global global(node, globalName), flag(node, flagName);
  if (!global)
    return {b.fail("expected two operands")};
  global.store(b, node.input(1));
  if (flag)
    flag.set(b);
  return {};
}

static Tensors lowerCallOnce(Emitter &b, Node &node) {
  StringRef name = node.getString(initializerOption);
  Global hasRun(node, flagName);
  if (!hasRun)
    return {b.fail(
        "expected the name of a function without arguments and results")};
  return branch(
      b, hasRun.isSet(b), [] { return Tensors(); },
      [&] {
        hasRun.set(b);
        return node.call(FlatSymbolRefAttr::get(b.getContext(), name), {}, 0);
      });
}

void addVariableOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"tfl.assign_variable", lowerAssignment, Purity::Impure},
      {"tfl.call_once", lowerCallOnce, Purity::Impure},
      {"tfl.read_variable", lowerRead, Purity::Impure},
      {"tfl.var_handle", lowerHandle},
  });
}

} // namespace mlird::tflite
