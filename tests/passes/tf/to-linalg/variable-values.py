# RUN: %python %s
"""The ops on variables: each function assigns its variables, applies one op and reads them."""

import itertools

import numpy as np

from mlir_text import tensor_type
from value_suite import Suite

suite = Suite("tf-lower-globals{ambiguous=dispatch},lower-to-linalg")
numbers = itertools.count()


def apply(op, variables, operands, result=None, dynamic=False, properties=""):
    """Gives a function of `variables` and `operands`, for the op's result or the new values."""
    arrays = map(np.asarray, (*variables, *operands))
    types = [tensor_type(x, dynamic and x.dtype.kind == "f") for x in arrays]
    values, rest = types[: len(variables)], types[len(variables):]
    handles = [f"tensor<!tf_type.resource<{value}>>" for value in values]
    body = []
    for i, (value, handle) in enumerate(zip(values, handles)):
        name = f'<{{container = "", shared_name = "v{next(numbers)}"}}>'
        body.append(f'%h{i} = "tf.VarHandleOp"() {name} : () -> {handle}')
        body.append(f'"tf.AssignVariableOp"(%h{i}, %x{i}) : ({handle}, {value}) -> ()')
    names = ", ".join(f"%h{i}" if i < len(values) else f"%x{i}" for i in range(len(types)))
    call = f'"tf.{op}"({names}) <{{{properties}}}> : ({", ".join(handles + rest)})'
    if result is None:
        body.append(f"{call} -> ()")
        for i, (value, handle) in enumerate(zip(values, handles)):
            body.append(f'%y{i} = "tf.ReadVariableOp"(%h{i}) : ({handle}) -> {value}')
    else:
        values = [tensor_type(result, dynamic)]
        body.append(f"%y0 = {call} -> {values[0]}")
    body.append(f"return {', '.join(f'%y{i}' for i in range(len(values)))} : {', '.join(values)}")
    parameters = ", ".join(f"%x{i}: {each}" for i, each in enumerate(types))
    return suite.function(f"({parameters}) -> ({', '.join(values)}) {{\n" + "\n".join(body) + "}")


def check(op, variables, operands, expected, is_query=False, **options):
    for dynamic in False, True:
        result = expected[0] if is_query else None
        function = apply(op, variables, operands, result, dynamic, **options)
        function.gives([*variables, *operands], expected)


def scattered(function, value, indices, updates):
    result = value.copy()
    function.at(result, indices, updates)
    return [result]


w = np.float32([[1, 2], [3, 4], [5, 6], [7, 8]])
rows, updates = np.int32([2, 0, 2]), np.float32([[2, 9], [4, -1], [8, 0.5]])
points, singles = np.int32([[1, 1], [3, 0], [1, 1]]), np.float32([2, 9, 5])

check("AssignAddVariableOp", [w], [w * 2], [w * 3])
check("AssignSubVariableOp", [w], [w * 3], [w * -2])
for op in "AssignAddVariableOp", "AssignSubVariableOp":
    apply(op, [w[0, :1]], [singles], dynamic=True).aborts([w[0, :1], singles], "shape")

check("VariableShape", [w], [], [np.int32([4, 2])], is_query=True)
check("ResourceGather", [w], [rows], [w[rows]], is_query=True)
check("ResourceGatherNd", [w], [points], [w[tuple(points.T)]], is_query=True)

functions = dict(Add=np.add, Sub=np.subtract, Min=np.minimum, Max=np.maximum)
for name, function in functions.items():
    expected = scattered(function, w, tuple(points.T), singles)
    check(f"ResourceScatterNd{name}", [w], [points, singles], expected)
for name, function in dict(functions, Mul=np.multiply, Div=np.divide).items():
    for each in updates, np.float32(4):
        check(f"ResourceScatter{name}", [w], [rows, each], scattered(function, w, rows, each))
check("ResourceScatterUpdate", [w], [rows[:2], w[:2]], [w[[1, 1, 0, 3]]])
check("ResourceScatterNdUpdate", [w], [rows[:2, None], w[:2]], [w[[1, 1, 0, 3]]])
# The product of the two divisors does not fit in 32 bits.
large, divisors = np.int32([2_000_000_000]), np.int32([65537, 65537])
check("ResourceScatterDiv", [large], [np.int32([0, 0]), divisors], [np.int32([0])])
bounds = [np.int32([1]), np.int32([4]), np.int32([2])]
check("ResourceStridedSliceAssign", [w], [*bounds, w[::2]], [w[[0, 0, 2, 2]]])

rate, beta1, beta2, epsilon = np.float32([0.5, 0.75, 0.875, 0.01])
g, m, v = w[::-1] - 4, w / 2, w / 4
check("ResourceApplyGradientDescent", [w], [rate, g], [w - rate * g])
apply("ResourceApplyGradientDescent", [w], [rate, g], dynamic=True).aborts(
    [w, rate, g[:1]], "shape"
)
for nesterov in False, True:
    flag = f"use_nesterov = {str(nesterov).lower()}"
    velocity = m * beta1 + g
    step = g + velocity * beta1 if nesterov else velocity
    expected = [w - rate * step, velocity]
    check("ResourceApplyMomentum", [w, m], [rate, g, beta1], expected, properties=flag)

    mean, variance = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g * g
    step = beta1 * mean + (1 - beta1) * g if nesterov else mean
    step = step * rate * np.sqrt(1 - beta2**2) / (1 - beta1**2) / (np.sqrt(variance) + epsilon)
    operands = [beta1 * beta1, beta2 * beta2, rate, beta1, beta2, epsilon, g]
    expected = [np.float32(x) for x in (w - step, mean, variance)]
    check("ResourceApplyAdam", [w, m, v], operands, expected, properties=flag)

# A write through a handle that is chosen at run time reaches that variable alone.
F = "tensor<f32>"
H = f"tensor<!tf_type.resource<{F}>>"
one, two, four = np.float32([1, 2, 4])
suite.function(f"""(%first: tensor<i1>, %x: {F}) -> ({F}, {F}) {{
  %a = "tf.VarHandleOp"() <{{container = "", shared_name = "a"}}> : () -> {H}
  %b = "tf.VarHandleOp"() <{{container = "", shared_name = "b"}}> : () -> {H}
  "tf.AssignVariableOp"(%a, %x) : ({H}, {F}) -> ()
  "tf.AssignVariableOp"(%b, %x) : ({H}, {F}) -> ()
  %h = "tf.IfRegion"(%first) ({{ "tf.Yield"(%a) : ({H}) -> () }},
                             {{ "tf.Yield"(%b) : ({H}) -> () }}) : (tensor<i1>) -> {H}
  "tf.AssignAddVariableOp"(%h, %x) : ({H}, {F}) -> ()
  %0 = "tf.ReadVariableOp"(%a) : ({H}) -> {F}
  %1 = "tf.ReadVariableOp"(%b) : ({H}) -> {F}
  return %0, %1 : {F}, {F}
}}""").gives([True, one], [two, one]).gives([False, two], [two, four])


def shrink(x, amount):
    return np.sign(x) * np.maximum(abs(x) - amount, 0)


def adadelta(w, a, d, g, rate, decay, epsilon):
    a = decay * a + (1 - decay) * g * g
    step = np.sqrt((d + epsilon) / (a + epsilon)) * g
    return w - rate * step, a, decay * d + (1 - decay) * step * step


def adagrad(w, a, g, rate, epsilon=0):
    return w - rate * g / (np.sqrt(a + g * g) + epsilon), a + g * g


def adamax(w, m, v, g, power, rate, beta1, beta2, epsilon):
    m, v = beta1 * m + (1 - beta1) * g, np.maximum(beta2 * v, abs(g))
    return w - rate / (1 - power) * m / (v + epsilon), m, v


def amsgrad(w, m, v, peak, g, power1, power2, rate, beta1, beta2, epsilon):
    m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g * g
    peak = np.maximum(peak, v)
    return w - rate * np.sqrt(1 - power2) / (1 - power1) * m / (np.sqrt(peak) + epsilon), m, v, peak


def centered(w, mean, square, velocity, g, rate, decay, inertia, epsilon):
    mean, square = decay * mean + (1 - decay) * g, decay * square + (1 - decay) * g * g
    velocity = inertia * velocity + rate * g / np.sqrt(square - mean * mean + epsilon)
    return w - velocity, mean, square, velocity


def rmsprop(w, square, velocity, g, rate, decay, inertia, epsilon):
    square = decay * square + (1 - decay) * g * g
    velocity = inertia * velocity + rate * g / np.sqrt(square + epsilon)
    return w - velocity, square, velocity


def dual_averaging(w, total, square, g, rate, l1, l2, steps):
    total, square = total + g, square + g * g
    return -rate * shrink(total, l1 * steps) / (l2 * steps * rate + np.sqrt(square)), total, square


def ftrl(w, a, z, g, rate, l1, l2, *rest):
    *shrinkage, power = rest
    after = (a + g * g) ** -power
    z = z + g + 2 * sum(shrinkage) * w - (after - a**-power) / rate * w
    return -shrink(z, l1) / (after / rate + 2 * l2), a + g * g, z


def keras_momentum(w, velocity, g, rate, decay):
    return w + decay * velocity - rate * g, decay * velocity - rate * g


def proximal(w, g, rate, l1, l2):
    return [shrink(w - rate * g, rate * l1) / (1 + rate * l2)]


def proximal_adagrad(w, a, g, rate, l1, l2):
    return *proximal(w, g, rate / np.sqrt(a + g * g), l1, l2), a + g * g


def by_sign(scale):
    def rule(w, m, g, rate, base, decay, beta):
        m = beta * m + (1 - beta) * g
        return w - rate * scale(base, decay * np.sign(g * m)) * g, m
    return rule


# Each has its number of variables, the settings before and after the gradient, and whether it has a
# sparse form.
settings = list(np.float32([0.5, 0.75, 0.625, 0.875, 0.25, 0.125]))
for name, rule, count, before, after, has_sparse in [
    ("AdaMax", adamax, 3, settings[:5], [], False),
    ("Adadelta", adadelta, 3, settings[:3], [], True),
    ("Adagrad", adagrad, 2, settings[:1], [], False),
    ("AdagradDA", dual_averaging, 3, [], [*settings[:3], np.int64(3)], True),
    ("AdagradV2", adagrad, 2, settings[:2], [], True),
    ("AdamWithAmsgrad", amsgrad, 4, settings, [], False),
    ("AddSign", by_sign(np.add), 2, settings[:4], [], False),
    ("CenteredRMSProp", centered, 4, settings[:4], [], False),
    ("Ftrl", ftrl, 3, [], [*settings[:3], -settings[0]], False),
    ("FtrlV2", ftrl, 3, [], [*settings[:4], -settings[1]], True),
    ("KerasMomentum", keras_momentum, 2, settings[:1], settings[1:2], True),
    ("PowerSign", by_sign(lambda x, y: np.exp(x * y)), 2, settings[:4], [], False),
    ("ProximalAdagrad", proximal_adagrad, 2, settings[:3], [], False),
    ("ProximalGradientDescent", proximal, 1, settings[:3], [], False),
    ("RMSProp", rmsprop, 3, settings[:4], [], True),
]:
    state = [w - 3, w / 8, w + 2, w[::-1] * 2][:count]
    operands = [*before, g, *after]
    expected = [np.float32(x) for x in rule(*state, g, *before, *after)]
    apply(f"ResourceApply{name}", state, operands).gives([*state, *operands], expected)
    if has_sparse:
        # A repeated row is updated twice.
        expected = np.stack(state)
        for row, update in zip(rows, updates):
            expected[:, row] = rule(*expected[:, row], update, *before, *after)
        operands = [*before, updates, rows, *after]
        apply(f"ResourceSparseApply{name}", state, operands, dynamic=True).gives(
            [*state, *operands], list(expected)
        )
suite.run()
