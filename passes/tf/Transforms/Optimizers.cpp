//===- Optimizers.cpp - The ResourceApply ops as arithmetic ---------------===//

#include "passes/tf/Transforms/VariableOps.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mlird::tf {
namespace {

/// A scalar, or a tensor of the variables' shape. Arithmetic on it builds ops.
struct Term {
  Term apply(StringRef name) const { return {b, b->emit(name, value)}; }
  Term apply(StringRef name, Term other) const {
    return {b, b->emit(name, getWiderType(other), {value, other.value})};
  }
  TensorType getWiderType(Term other) const {
    auto type = cast<TensorType>(value.getType());
    bool isScalar = type.hasRank() && type.getRank() == 0;
    return isScalar ? cast<TensorType>(other.value.getType()) : type;
  }
  /// A scalar of the same element type.
  Term constant(int32_t number) const {
    auto type = RankedTensorType::get({}, getElementTypeOrSelf(value));
    return {b, b->castTo(type, b->constant(number))};
  }

  Term operator+(Term y) const { return apply("tf.AddV2", y); }
  Term operator-(Term y) const { return apply("tf.Sub", y); }
  Term operator*(Term y) const { return apply("tf.Mul", y); }
  Term operator/(Term y) const { return apply("tf.RealDiv", y); }

  TFBuilder *b;
  Value value;
};

/// One step of an optimizer, for whole variables or for a row of each.
struct Step {
  bool isSet(StringRef flag, bool otherwise = false) const {
    auto attribute = op->getAttrOfType<BoolAttr>(flag);
    return attribute ? attribute.getValue() : otherwise;
  }

  Operation *op;
  /// The weights, and then the optimizer's own variables. A rule updates them.
  SmallVector<Term> state;
  Term gradient;
  /// The op's other operands in order, which are scalars.
  SmallVector<Term> settings;
};

using Rule = void (*)(Step &);

} // namespace

static Term sqrt(Term x) { return x.apply("tf.Sqrt"); }
static Term sign(Term x) { return x.apply("tf.Sign"); }
static Term square(Term x) { return x * x; }
static Term oneMinus(Term x) { return x.constant(1) - x; }

static Term blend(Term average, Term sample, Term decay) {
  return average + (sample - average) * oneMinus(decay);
}

/// Moves `x` toward zero by `amount`, if that is positive, but not past it.
static Term shrink(Term x, Term amount) {
  Term zero = x.constant(0);
  Term rest = x.apply("tf.Abs") - amount.apply("tf.Maximum", zero);
  return sign(x) * rest.apply("tf.Maximum", zero);
}

static void descent(Step &s) {
  s.state[0] = s.state[0] - s.gradient * s.settings[0];
}

static void momentum(Step &s) {
  Term rate = s.settings[0], decay = s.settings[1];
  Term velocity = s.state[1] = s.state[1] * decay + s.gradient;
  if (s.isSet("use_nesterov"))
    velocity = velocity * decay + s.gradient;
  s.state[0] = s.state[0] - velocity * rate;
}

static void kerasMomentum(Step &s) {
  Term push = s.gradient * s.settings[0], decay = s.settings[1];
  Term velocity = s.state[1] = s.state[1] * decay - push;
  if (s.isSet("use_nesterov"))
    velocity = velocity * decay - push;
  s.state[0] = s.state[0] + velocity;
}

/// AMSGrad has a fourth variable, for the greatest variance so far.
static void adam(Step &s) {
  Term beta1Power = s.settings[0], beta2Power = s.settings[1],
       rate = s.settings[2], beta1 = s.settings[3], beta2 = s.settings[4],
       epsilon = s.settings[5];
  Term mean = s.state[1] = blend(s.state[1], s.gradient, beta1);
  Term variance = s.state[2] = blend(s.state[2], square(s.gradient), beta2);
  if (s.state.size() == 4)
    variance = s.state[3] = s.state[3].apply("tf.Maximum", variance);
  if (s.isSet("use_nesterov"))
    mean = blend(mean, s.gradient, beta1);
  rate = rate * sqrt(oneMinus(beta2Power)) / oneMinus(beta1Power);
  s.state[0] = s.state[0] - mean * rate / (sqrt(variance) + epsilon);
}

static void adaMax(Step &s) {
  Term beta1Power = s.settings[0], rate = s.settings[1], beta1 = s.settings[2],
       beta2 = s.settings[3], epsilon = s.settings[4];
  Term mean = s.state[1] = blend(s.state[1], s.gradient, beta1);
  Term peak = s.state[2] =
      (s.state[2] * beta2).apply("tf.Maximum", s.gradient.apply("tf.Abs"));
  s.state[0] =
      s.state[0] - mean / (peak + epsilon) * (rate / oneMinus(beta1Power));
}

/// The second version has an epsilon.
static void adagrad(Step &s) {
  if (s.isSet("update_slots", /*otherwise=*/true))
    s.state[1] = s.state[1] + square(s.gradient);
  Term scale = sqrt(s.state[1]);
  if (s.settings.size() == 2)
    scale = scale + s.settings[1];
  s.state[0] = s.state[0] - s.gradient * s.settings[0] / scale;
}

static void adadelta(Step &s) {
  Term rate = s.settings[0], decay = s.settings[1], epsilon = s.settings[2];
  s.state[1] = blend(s.state[1], square(s.gradient), decay);
  Term change =
      sqrt(s.state[2] + epsilon) / sqrt(s.state[1] + epsilon) * s.gradient;
  s.state[0] = s.state[0] - change * rate;
  s.state[2] = blend(s.state[2], square(change), decay);
}

/// The centered form has the mean gradient as its second variable.
static void rmsProp(Step &s) {
  Term rate = s.settings[0], decay = s.settings[1], inertia = s.settings[2],
       epsilon = s.settings[3];
  Term &meanSquare = s.state[s.state.size() - 2], &velocity = s.state.back();
  Term variance = meanSquare = blend(meanSquare, square(s.gradient), decay);
  if (s.state.size() == 4) {
    s.state[1] = blend(s.state[1], s.gradient, decay);
    variance = variance - square(s.state[1]);
  }
  velocity = velocity * inertia + s.gradient * rate / sqrt(variance + epsilon);
  s.state[0] = s.state[0] - velocity;
}

static void descendAndShrink(Step &s, Term rate) {
  Term l1 = s.settings[1], l2 = s.settings[2];
  s.state[0] = shrink(s.state[0] - s.gradient * rate, rate * l1) /
               (rate * l2 + rate.constant(1));
}

static void proximalDescent(Step &s) { descendAndShrink(s, s.settings[0]); }

static void proximalAdagrad(Step &s) {
  s.state[1] = s.state[1] + square(s.gradient);
  descendAndShrink(s, s.settings[0] / sqrt(s.state[1]));
}

static void dualAveraging(Step &s) {
  Term rate = s.settings[0], l1 = s.settings[1], l2 = s.settings[2];
  Term steps = {rate.b,
                rate.b->castTo(rate.value.getType(), s.settings[3].value)};
  s.state[1] = s.state[1] + s.gradient;
  s.state[2] = s.state[2] + square(s.gradient);
  s.state[0] = shrink(s.state[1], steps * l1) * rate.apply("tf.Neg") /
               (sqrt(s.state[2]) + l2 * (steps * rate));
}

/// The second version has a shrinkage before its last setting.
static void ftrl(Step &s) {
  Term rate = s.settings[0], l1 = s.settings[1], l2 = s.settings[2],
       power = s.settings.back().apply("tf.Neg"), two = rate.constant(2);
  Term weights = s.state[0], gradient = s.gradient;
  if (s.settings.size() == 5)
    gradient = gradient + weights * (two * s.settings[3]);
  Term before = s.state[1].apply("tf.Pow", power);
  s.state[1] = s.state[1] + square(s.gradient);
  Term after = s.state[1].apply("tf.Pow", power), change = after - before;
  if (s.isSet("multiply_linear_by_lr")) {
    gradient = gradient * rate;
    l1 = l1 * rate;
    l2 = l2 * rate;
  } else {
    change = change / rate;
    after = after / rate;
  }
  s.state[2] = s.state[2] + (gradient - change * weights);
  // A weight that has shrunk to zero stays so, also over a divisor of zero.
  s.state[0] = shrink(s.state[2], l1)
                   .apply("tf.Neg")
                   .apply("tf.Xdivy", after + two * l2);
}

/// Updates the mean gradient, and gives how well the gradient agrees with it.
static Term getAgreement(Step &s) {
  s.state[1] = blend(s.state[1], s.gradient, s.settings[3]);
  return sign(s.gradient) * sign(s.state[1]) * s.settings[2];
}

static void addSign(Step &s) {
  Term scale = getAgreement(s) + s.settings[1];
  s.state[0] = s.state[0] - scale * s.settings[0] * s.gradient;
}

static void powerSign(Step &s) {
  Term scale = (getAgreement(s) * s.settings[1]).apply("tf.Exp");
  s.state[0] = s.state[0] - scale * s.settings[0] * s.gradient;
}

/// In a sparse op, the indices of the rows follow the gradient.
static void optimize(TFBuilder &b, Operation *op, ArrayRef<Variable> variables,
                     Rule rule, bool isSparse) {
  OperandRange operands = op->getOperands().drop_front(variables.size());
  size_t place = operands.size() - 1 - VariableOp::lookup(op)->numAfterUpdate;
  auto update = [&](MutableArrayRef<Value> values, Value gradient) {
    Step step = {op, {}, {&b, gradient}, {}};
    for (Value value : values)
      step.state.push_back({&b, value});
    for (auto [index, operand] : llvm::enumerate(operands))
      if (index != place && !(isSparse && index == place + 1))
        step.settings.push_back({&b, operand});
    rule(step);
    for (auto [value, term] : llvm::zip_equal(values, step.state))
      value = term.value;
  };
  if (isSparse)
    return updateRowsInTurn(b, variables, operands[place + 1], operands[place],
                            update);
  Value gradient = requireShapeOf(b, variables[0], operands[place]);
  auto values = llvm::map_to_vector(
      variables, [&](const Variable &variable) { return variable.load(b); });
  update(values, gradient);
  for (auto [variable, value] : llvm::zip_equal(variables, values))
    variable.store(b, value);
}

template <Rule Update, bool IsSparse>
static Value lower(TFBuilder &b, Operation *op, ArrayRef<Variable> variables,
                   StringRef) {
  optimize(b, op, variables, Update, IsSparse);
  return {};
}

template <Rule Update>
static constexpr VariableOp dense(StringLiteral name, unsigned handles,
                                  unsigned before, unsigned after) {
  return {name, VariableOp::Write,    handles, before + 1 + after,
          0,    lower<Update, false>, "",      after};
}

template <Rule Update>
static constexpr VariableOp sparse(StringLiteral name, unsigned handles,
                                   unsigned before, unsigned after) {
  return {name, VariableOp::WritePart, handles, before + 2 + after,
          0,    lower<Update, true>,   "",      after + 1};
}

/// The numbers count the handles, and the settings before and after the
/// gradient.
static constexpr VariableOp optimizers[] = {
    dense<adaMax>("tf.ResourceApplyAdaMax", 3, 5, 0),
    dense<adadelta>("tf.ResourceApplyAdadelta", 3, 3, 0),
    dense<adagrad>("tf.ResourceApplyAdagrad", 2, 1, 0),
    dense<dualAveraging>("tf.ResourceApplyAdagradDA", 3, 0, 4),
    dense<adagrad>("tf.ResourceApplyAdagradV2", 2, 2, 0),
    dense<adam>("tf.ResourceApplyAdam", 3, 6, 0),
    dense<adam>("tf.ResourceApplyAdamWithAmsgrad", 4, 6, 0),
    dense<addSign>("tf.ResourceApplyAddSign", 2, 4, 0),
    dense<rmsProp>("tf.ResourceApplyCenteredRMSProp", 4, 4, 0),
    dense<ftrl>("tf.ResourceApplyFtrl", 3, 0, 4),
    dense<ftrl>("tf.ResourceApplyFtrlV2", 3, 0, 5),
    dense<descent>("tf.ResourceApplyGradientDescent", 1, 1, 0),
    dense<kerasMomentum>("tf.ResourceApplyKerasMomentum", 2, 1, 1),
    dense<momentum>("tf.ResourceApplyMomentum", 2, 1, 1),
    dense<powerSign>("tf.ResourceApplyPowerSign", 2, 4, 0),
    dense<proximalAdagrad>("tf.ResourceApplyProximalAdagrad", 2, 3, 0),
    dense<proximalDescent>("tf.ResourceApplyProximalGradientDescent", 1, 3, 0),
    dense<rmsProp>("tf.ResourceApplyRMSProp", 3, 4, 0),

    sparse<adadelta>("tf.ResourceSparseApplyAdadelta", 3, 3, 0),
    sparse<adagrad>("tf.ResourceSparseApplyAdagrad", 2, 1, 0),
    sparse<dualAveraging>("tf.ResourceSparseApplyAdagradDA", 3, 0, 4),
    sparse<adagrad>("tf.ResourceSparseApplyAdagradV2", 2, 2, 0),
    sparse<rmsProp>("tf.ResourceSparseApplyCenteredRMSProp", 4, 4, 0),
    sparse<ftrl>("tf.ResourceSparseApplyFtrl", 3, 0, 4),
    sparse<ftrl>("tf.ResourceSparseApplyFtrlV2", 3, 0, 5),
    sparse<kerasMomentum>("tf.ResourceSparseApplyKerasMomentum", 2, 1, 1),
    sparse<momentum>("tf.ResourceSparseApplyMomentum", 2, 1, 1),
    sparse<proximalAdagrad>("tf.ResourceSparseApplyProximalAdagrad", 2, 3, 0),
    sparse<proximalDescent>("tf.ResourceSparseApplyProximalGradientDescent", 1,
                            3, 0),
    sparse<rmsProp>("tf.ResourceSparseApplyRMSProp", 3, 4, 0),
};

ArrayRef<VariableOp> getOptimizers() { return optimizers; }

} // namespace mlird::tf
