# RUN: %python %s
"""A finite result keeps its value, also for inputs with NaN, infinities and huge numbers."""

import random

import numpy as np

from tflite_graph import FAST_MATH, NO_ACTIVATION, Graph, list_ops
from tflite_kernels import LARGEST, apply_pipeline, run

# The builders compute values as they go, which are not used here.
np.seterr(all="ignore")

CHAINS = 300
SHAPE = (4, 4)
SPECIALS = [[], [np.nan], [np.inf, -np.inf], [LARGEST, -LARGEST], [np.nan, np.inf, -np.inf, -0.0]]


def unary(g, x, *kinds):
    for kind in kinds:
        x = g.op(kind, [x], x.array)
    return x


def binary(g, kind, x, y):
    return g.binary(kind, *(z if hasattr(z, "array") else g.constant(z) for z in (x, y)))


def rows(g, kind, x):
    return g.op(kind, [x, g.indices([-1])], x.array[:, :1], "keep_dims = true")


def dense(g, x):
    options = f'{NO_ACTIVATION}, keep_num_dims = false, weights_format = "DEFAULT"'
    return g.op("fully_connected", [x, g.weights(*SHAPE), g.weights(4)], x.array, options)


def softmax(g, x):
    powers = unary(g, binary(g, "sub", x, rows(g, "reduce_max", x)), "exp")
    return binary(g, "div", powers, rows(g, "sum", powers))


def normalize(g, x):
    floor = binary(g, "maximum", rows(g, "sum", unary(g, x, "square")), 1e-12)
    return binary(g, "mul", x, unary(g, floor, "rsqrt"))


def hard_swish(g, x):
    gate = unary(g, binary(g, "add", x, 3), "relu6")
    return binary(g, "div", binary(g, "mul", x, gate), 6)


def prelu(g, x):
    negative = binary(g, "mul", g.weights(4), unary(g, x, "neg", "relu"))
    return binary(g, "add", unary(g, x, "relu"), negative)


def inverse_root(g, x):
    return binary(g, "div", 1, unary(g, binary(g, "add", x, 0.5), "sqrt"))


def squared_distance(g, x):
    difference = binary(g, "sub", x, g.weights(4))
    return binary(g, "mul", difference, difference)


def with_number(g, x, r):
    kind = r.choice("add sub mul mul div maximum minimum".split())
    numbers = {"maximum": [0, 0, -1, -np.inf], "minimum": [6, 6, 1, np.inf], "div": [1, 4, 0.5]}
    number = r.choice(numbers.get(kind, [0, 1, 1, 2, 0.5, -1]))
    return binary(g, kind, *([number, x] if kind != "div" and r.random() < 0.4 else [x, number]))


def activate(g, x, r):
    return unary(g, x, r.choice("relu relu relu6 relu6 relu_n1_to_1 relu_0_to_1 tanh abs".split()))


def layer(g, x, r):
    x = g.transpose(x, 1, 0) if r.random() < 0.2 else x
    return dense(g, x) if r.random() < 0.5 else g.matmul(x, g.weights(*SHAPE))


def compound(g, x, r):
    return r.choice([
        softmax, normalize, hard_swish, prelu, squared_distance,
        lambda g, x: inverse_root(g, unary(g, x, "abs")),
        lambda g, x: binary(g, "maximum", x, binary(g, "mul", x, 0.25)),
        lambda g, x: binary(g, "sub", x, binary(g, "div", rows(g, "sum", x), 4)),
        lambda g, x: binary(g, "mul", x, binary(g, "mul", 1e30, 1e30)),
    ])(g, x)


def chain(seed):
    g, r = Graph(seed), random.Random(seed)
    x = g.input(*SHAPE)
    steps = [with_number] * 4 + [activate, activate, layer, layer, compound]
    for step in r.choices(steps, k=r.randint(2, 6)):
        x = step(g, x, r)
    return g.text(x)


def keeps_finite_results(before, after, seed):
    rng = np.random.default_rng(seed)
    for specials in SPECIALS:
        x = np.float32(rng.integers(-9, 10, SHAPE) / 4)
        if specials:
            x = np.float32(np.where(rng.random(SHAPE) < 0.3, rng.choice(specials, SHAPE), x))
        old, new = (np.float64(run(function, [x])) for function in (before, after))
        if not np.isclose(new, old, rtol=1e-3, atol=1e-3)[np.isfinite(old)].all():
            return False
    return True


def build(steps):
    g = Graph()
    return g.text(steps(g, g.input(*SHAPE)))


# What is left by default. With fast-math, each would be fewer ops, or others.
KEPT = [
    ("maximum", lambda g, x: binary(g, "maximum", x, 0)),
    ("maximum", lambda g, x: binary(g, "maximum", x, -np.inf)),
    ("minimum relu", lambda g, x: binary(g, "maximum", binary(g, "minimum", x, 6), 0)),
    ("relu minimum", lambda g, x: binary(g, "minimum", unary(g, x, "relu"), 6)),
    ("fully_connected relu6", lambda g, x: unary(g, dense(g, x), "relu6")),
    ("fully_connected mul", lambda g, x: binary(g, "mul", dense(g, x), 0)),
    ("mul fully_connected", lambda g, x: dense(g, binary(g, "mul", x, 0.5))),
    ("batch_matmul", lambda g, x: g.matmul(x, g.weights(*SHAPE))),
    ("mul", lambda g, x: binary(g, "mul", x, 1)),
    ("mul mul", lambda g, x: binary(g, "mul", binary(g, "mul", x, 4), 0.5)),
    ("mul mul", lambda g, x: binary(g, "mul", x, binary(g, "mul", 1e30, 1e30))),
    ("square sum maximum rsqrt mul", normalize),
    ("add sqrt div", inverse_root),
]
# These hold for every input, or for all that can reach them.
MADE = [
    ("relu", lambda g, x: binary(g, "maximum", 0, x)),
    ("", lambda g, x: binary(g, "maximum", -np.inf, x)),
    ("relu6", lambda g, x: binary(g, "minimum", binary(g, "maximum", x, 0), 6)),
    ("fully_connected", lambda g, x: unary(g, binary(g, "add", dense(g, x), 2), "relu")),
    ("fully_connected", lambda g, x: binary(g, "minimum", 6, unary(g, dense(g, x), "relu"))),
    ("relu6 fully_connected", lambda g, x: unary(g, dense(g, unary(g, x, "relu6")), "relu6")),
    ("tanh fully_connected", lambda g, x: binary(g, "mul", dense(g, unary(g, x, "tanh")), 3)),
    ("tanh", lambda g, x: unary(g, binary(g, "mul", x, 1), "tanh")),
    ("fully_connected", lambda g, x: binary(g, "mul", dense(g, x), 1)),
    ("mul", lambda g, x: binary(g, "mul", binary(g, "mul", x, 0.5), 4)),
    ("softmax", softmax),
    ("tanh hard_swish", lambda g, x: hard_swish(g, unary(g, x, "tanh"))),
    ("abs add rsqrt", lambda g, x: inverse_root(g, unary(g, x, "abs"))),
]

texts = [build(steps) for _, steps in KEPT + MADE] + [chain(seed) for seed in range(CHAINS)]
module = "".join(f"func.func @f{i}{text}" for i, text in enumerate(texts))
before, careful, fast = (
    apply_pipeline(module, pipeline) for pipeline in ("", "tfl-optimize", FAST_MATH)
)
for i, (wanted, _) in enumerate(KEPT + MADE):
    assert list_ops(careful[i]) == wanted.split(), (i, careful[i])
    assert (list_ops(fast[i]) == wanted.split()) == (i >= len(KEPT)), (i, fast[i])
for seed, (old, new) in enumerate(zip(before, careful, strict=True)):
    assert keeps_finite_results(old, new, seed), (old, new)

# The inputs can tell, and the pass has not simply given up.
assert sum(not keeps_finite_results(*pair, 0) for pair in zip(before, fast)) > CHAINS // 10
counts = [sum(len(list_ops(f)) for f in functions) for functions in (before, careful)]
assert counts[1] < 0.85 * counts[0], counts
