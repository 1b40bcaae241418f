//===- FusedOperators.cpp - Products with activations, and Gelus ----------===//

#include "passes/lowering/Builders/Contraction.h"
#include "passes/lowering/Builders/Elementwise.h"
#include "passes/lowering/Builders/Normalization.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Core/MathFunctions.h"
#include "passes/onnx/ToLinalg/GateActivations.h"
#include "passes/onnx/ToLinalg/RuntimeOperators.h"

#include <cmath>

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {

using Elements = ArrayRef<Scalar>;

/// Applies the function that `activation` names, if any. Parameters that are
/// not given have their defaults.
static Tensors activate(Emitter &b, Node &node, const Tensor &x,
                        std::optional<double> alpha,
                        std::optional<double> beta) {
  StringRef name = node.getString("activation", "");
  if (name.empty())
    return {x};
  std::optional<GateActivation> function;
  if (name == "Clip")
    function = {
        [](Scalar y, double low, double high) { return clamp(y, low, high); },
        -INFINITY, INFINITY};
  else if (name == "Selu")
    function = {[](Scalar y, double a, double c) { return selu(y, a, c); },
                1.6732632F, 1.050701F};
  else
    function = findActivation(b, name);
  if (!function)
    return {};
  function->alpha = alpha.value_or(function->alpha);
  function->beta = beta.value_or(function->beta);
  return mapWidened(b, x, [&](Elements e) { return (*function)(e[0]); });
}

static Tensors lowerFusedConv(Emitter &b, Node &node) {
  Tensor y = lowerConv(b, node).front();
  if (node.has(3))
    y = elementwise(b, {y, requireShape(b, node.input(3), y.getShape())},
                    [](Elements e) { return e[0] + e[1]; });
  std::optional<double> parameters[2];
  if (auto list = node.getOptional<ArrayAttr>("activation_params")) {
    if (!b.require(list.size() <= 2 &&
                       llvm::all_of(list, llvm::IsaPred<FloatAttr>),
                   "'activation_params' must be at most two floats"))
      return {};
    for (auto [parameter, given] : llvm::zip(parameters, list))
      parameter = cast<FloatAttr>(given).getValueAsDouble();
  }
  return activate(b, node, y, parameters[0], parameters[1]);
}

static Tensors lowerFusedGemm(Emitter &b, Node &node) {
  auto read = [&](StringRef name) -> std::optional<double> {
    if (!node.getOptional<FloatAttr>(name))
      return std::nullopt;
    return node.getFloat(name);
  };
  bool isSelu = node.getString("activation", "") == "Selu";
  Tensor y = lowerGemm(b, node).front();
  return activate(b, node, y, read("activation_alpha"),
                  read(isSelu ? "activation_gamma" : "activation_beta"));
}

static Tensors lowerFusedMatMul(Emitter &b, Node &node) {
  // The attribute says that the rows come ahead of the batch's dimensions.
  auto getFactor = [&](unsigned index, StringRef name) {
    Tensor x = node.input(index);
    if (!node.getBool(name, false) ||
        !b.require(x.getRank() >= 3, "'{0}' needs a rank of at least 3", name))
      return x;
    auto order = llvm::to_vector(llvm::seq<int64_t>(x.getRank()));
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
    return transpose(b, x, order);
  };
  Tensor x = getFactor(0, "transBatchA"), y = getFactor(1, "transBatchB");
  Type type = x.getElementType();
  Tensor sums = matmul(b, x, y, widenType(type), node.getBool("transA", false),
                       node.getBool("transB", false));
  double alpha = node.getFloat("alpha", 1);
  if (alpha == 1)
    return {convert(b, sums, type)};
  return {computeAs(b, type, sums, [&](Elements e) { return e[0] * alpha; })};
}

/// Input 1 is a bias, if it is there.
static Lowering biasedGelu(GeluForm form) {
  return [=](Emitter &b, Node &node) {
    Tensors operands = {node.input(0)};
    if (node.has(1))
      operands.push_back(alignWithAxis(b, node.input(1), operands[0], -1));
    return mapWidened(b, operands, [&](Elements e) {
      return gelu(e.size() == 1 ? e[0] : e[0] + e[1], form);
    });
  };
}

static Tensors lowerQuickGelu(Emitter &b, Node &node) {
  double alpha = node.getFloat("alpha", 1.702F);
  return mapWidened(b, node.input(0),
                    [&](Elements e) { return e[0] * sigmoid(e[0] * alpha); });
}

void addFusedOperators(FrontEnd &frontEnd) {
  frontEnd.addOperators({
      {"com.microsoft.BiasGelu", biasedGelu(GeluForm::Erf)},
      {"com.microsoft.FastGelu", biasedGelu(GeluForm::Tanh)},
      {"com.microsoft.FusedConv", lowerFusedConv},
      {"com.microsoft.FusedGemm", lowerFusedGemm},
      {"com.microsoft.FusedMatMul", lowerFusedMatMul},
      {"com.microsoft.Gelu", biasedGelu(GeluForm::Erf)},
      {"com.microsoft.QuickGelu", lowerQuickGelu},
  });
}

} // namespace mlird::onnx
