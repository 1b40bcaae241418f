//===- GateActivations.cpp - Activations of recurrent cells ---------------===//

#include "passes/onnx/ToLinalg/GateActivations.h"

#include "passes/lowering/Core/MathFunctions.h"
#include "passes/lowering/Core/ScalarFunctions.h"

using namespace mlir;
using namespace mlird::lowering;

namespace mlird::onnx {
namespace {

struct Row {
  StringLiteral name;
  /// Alpha, or alpha and beta.
  int parameters;
  GateActivation withDefaults;
};

} // namespace

// clang-format off
static constexpr Row rows[] = {
    {"Affine", 2, {[](Scalar x, double a, double c) { return x * a + c; }, 1, 0}},
    {"Elu", 1, {[](Scalar x, double a, double) { return elu(x, a); }, 1}},
    {"HardSigmoid", 2, {[](Scalar x, double a, double c) { return hardSigmoid(x, a, c); }, 0.2, 0.5}},
    {"LeakyRelu", 1, {[](Scalar x, double a, double) { return leakyRelu(x, a); }, 0.01}},
    {"Relu", 0, {[](Scalar x, double, double) { return max(x, 0); }}},
    {"ScaledTanh", 2, {[](Scalar x, double a, double c) { return tanh(x * c) * a; }, 1, 1}},
    {"Sigmoid", 0, {[](Scalar x, double, double) { return sigmoid(x); }}},
    {"Softplus", 0, {[](Scalar x, double, double) { return softplus(x); }}},
    {"Softsign", 0, {[](Scalar x, double, double) { return softsign(x); }}},
    {"Tanh", 0, {[](Scalar x, double, double) { return tanh(x); }}},
    {"ThresholdedRelu", 1, {[](Scalar x, double a, double) { return thresholdedRelu(x, a); }, 1}},
};
// clang-format on

static const Row *findRow(Emitter &b, StringRef name) {
  const Row *row = llvm::find_if(
      rows, [&](const Row &row) { return row.name.equals_insensitive(name); });
  return b.require(row != std::end(rows),
                   "the activation '{0}' is not supported", name)
             ? row
             : nullptr;
}

std::optional<GateActivation> findActivation(Emitter &b, StringRef name) {
  const Row *row = findRow(b, name);
  return row ? std::optional(row->withDefaults) : std::nullopt;
}

/// The elements of a list attribute, which may be absent.
template <typename Attr>
static SmallVector<Attr> getList(Emitter &b, Node &node, StringRef name) {
  auto list = node.getOptional<ArrayAttr>(name);
  if (!list || !b.require(llvm::all_of(list, llvm::IsaPred<Attr>),
                          "attribute '{0}' has an invalid value: {1}", name,
                          Attribute(list)))
    return {};
  return llvm::to_vector(list.template getAsRange<Attr>());
}

SmallVector<GateActivation> getGateActivations(Emitter &b, Node &node,
                                               ArrayRef<StringRef> defaults,
                                               int64_t directions) {
  auto names = getList<StringAttr>(b, node, "activations");
  auto alphas = getList<FloatAttr>(b, node, "activation_alpha");
  auto betas = getList<FloatAttr>(b, node, "activation_beta");
  size_t count = defaults.size() * directions;
  // The default that the schema of RNN lists is for two directions.
  if (!b.require(names.empty() || names.size() == count ||
                     names.size() == 2 * defaults.size(),
                 "expected {0} activations, but got {1}", count, names.size()))
    return {};

  SmallVector<GateActivation> activations;
  const FloatAttr *alpha = alphas.begin(), *beta = betas.begin();
  for (size_t i = 0; i < count; ++i) {
    StringRef name =
        names.empty() ? defaults[i % defaults.size()] : names[i].getValue();
    const Row *row = findRow(b, name);
    if (!row)
      return {};
    GateActivation &activation = activations.emplace_back(row->withDefaults);
    if (row->parameters >= 1 && alpha != alphas.end())
      activation.alpha = alpha++->getValueAsDouble();
    if (row->parameters == 2 && beta != betas.end())
      activation.beta = beta++->getValueAsDouble();
  }
  return activations;
}

} // namespace mlird::onnx
