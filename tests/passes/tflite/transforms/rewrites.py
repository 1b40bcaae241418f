# RUN: %python %s
"""Each rewrite leaves the ops that it should, and keeps numpy's values.

That takes fast-math, or else inputs that are known to be small.
"""

import numpy as np

from tflite_graph import FAST_MATH, NO_ACTIVATION, BoundedGraph, Graph, check

cases, bounded, wanted = [], [], []


def leaves(ops, build):
    for graphs, kind in (cases, Graph), (bounded, BoundedGraph):
        g = kind(len(wanted))
        graphs.append((g, build(g)))
    wanted.append(ops.split())


def steps(g, x, *pairs):
    """Applies each (kind, constant). A tuple is the shape of random weights."""
    for kind, value in pairs:
        x = g.binary(kind, x, g.weights(*value) if isinstance(value, tuple) else g.constant(value))
    return x


def conv(g, x, depthwise=False, same=False):
    """A 2x2 filter from two channels to four."""
    w, b = g.weights(*((1, 2, 2, 4) if depthwise else (4, 2, 2, 2))), g.weights(4)
    image = np.pad(x.array, [(0, 0), (0, same + 0), (0, same + 0), (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(image, (2, 2), (1, 2))
    if depthwise:
        y = np.einsum("nhwcij,ijc->nhwc", windows.repeat(2, 3), w.array[0])
    else:
        y = np.einsum("nhwcij,oijc->nhwo", windows, w.array)
    ones = "stride_h stride_w dilation_h_factor dilation_w_factor".split()
    options = [NO_ACTIVATION, f'padding = "{"SAME" if same else "VALID"}"']
    options += [f"{name} = 1 : i32" for name in ones] + ["depth_multiplier = 2 : i32"] * depthwise
    return g.op("depthwise_" * depthwise + "conv_2d", [x, w, b], y + b.array, ", ".join(options))


def image(g):
    return g.input(1, 3, 3, 2)


def dense(g, x):
    return g.matmul(x, g.weights(x.array.shape[-1], 6))


def pad(g, x, rows):
    table = [(0, 0), rows, (0, 1), (0, 0)]
    return g.op("pad", [x, g.indices(table)], np.pad(x.array, table))


def reduce(g, kind, x, keep=True):
    y = getattr(np, kind.removeprefix("reduce_"))(x.array, -1, keepdims=keep)
    return g.op(kind, [x, g.indices([-1])], y, f"keep_dims = {keep}".lower())


def unary(g, kind, x):
    return g.op(kind, [x], getattr(np, kind)(x.array))


def hard_swish(g, divisor):
    x = g.input(9)
    gate = steps(g, x, ("add", 3), ("maximum", 0), ("minimum", 6))
    return steps(g, g.binary("mul", x, gate), ("div", divisor))


def gelu(g):
    x = g.input(9)
    cubic = steps(g, g.binary("mul", g.binary("mul", x, x), x), ("mul", 0.044715))
    curve = unary(g, "tanh", steps(g, g.binary("add", x, cubic), ("mul", (2 / np.pi) ** 0.5)))
    return g.binary("mul", steps(g, x, ("mul", 0.5)), steps(g, curve, ("add", 1)))


def softmax(g):
    x = g.input(2, 5)
    powers = unary(g, "exp", g.binary("sub", x, reduce(g, "reduce_max", x)))
    return g.binary("div", powers, reduce(g, "sum", powers))


def prelu(g):
    x = g.input(2, 3, 4)
    negative = g.relu(g.op("neg", [x], -x.array))
    return g.binary("add", g.relu(x), steps(g, negative, ("mul", (4,))))


def normalize(g, floor):
    x = g.input(2, 5)
    total = steps(g, reduce(g, "sum", unary(g, "square", x)), ("maximum", floor))
    return g.binary("mul", x, g.op("rsqrt", [total], 1 / np.sqrt(total.array)))


def swapped(g, *shape):
    return g.transpose(g.input(*shape), *range(len(shape) - 2), len(shape) - 1, len(shape) - 2)


NORMALIZE = [("sub", (4,)), ("mul", (4,)), ("div", 2), ("add", (1, 1, 4)), ("maximum", 0)]
BEFORE = [("mul", (2,)), ("add", (2,))]
for deep, name in ((False, "conv_2d"), (True, "depthwise_conv_2d")):
    leaves(name, lambda g: steps(g, conv(g, image(g), deep), *NORMALIZE, ("minimum", 6)))
    leaves(name, lambda g: conv(g, steps(g, image(g), *BEFORE), deep))
    leaves(name, lambda g: conv(g, pad(g, image(g), (0, 1)), deep))
leaves("pad conv_2d", lambda g: conv(g, pad(g, image(g), (1, 0))))
leaves("add conv_2d", lambda g: conv(g, steps(g, image(g), ("add", 1)), same=True))
leaves("conv_2d add", lambda g: steps(g, g.relu(conv(g, image(g))), ("add", (4,))))
leaves("conv_2d add", lambda g: steps(g, conv(g, image(g)), ("add", (2, 1))))
leaves("conv_2d mul", lambda g: steps(g, conv(g, image(g)), ("mul", np.inf)))

FC = "fully_connected"
leaves(FC, lambda g: g.relu(steps(g, dense(g, g.input(2, 3, 4)), ("add", (6,)))))
leaves(FC, lambda g: g.matmul(g.input(3, 4), g.weights(2, 4), adj_y=True))
leaves(FC, lambda g: g.reshape(dense(g, g.reshape(g.input(2, 3, 4), 6, 4)), 2, 3, 6))
leaves(f"{FC} add", lambda g: steps(g, dense(g, g.input(2, 4)), ("add", (1, 1, 6))))
leaves(
    f"{FC} reshape",
    lambda g: steps(g, g.reshape(dense(g, g.input(2, 4)), 2, 2, 3), ("add", (2, 3)), ("mul", (3,))),
)
leaves(
    f"reshape {FC}",
    lambda g: dense(g, g.reshape(g.transpose(g.input(2, 2, 3, 4), 0, 2, 3, 1), 2, 24)),
)

MATMUL = "batch_matmul"
leaves(MATMUL, lambda g: g.matmul(swapped(g, 2, 3, 3), swapped(g, 2, 4, 3), adj_x=True))
leaves(MATMUL, lambda g: g.transpose(g.matmul(g.input(2, 3, 4), g.input(4, 5)), 0, 2, 1))
leaves(MATMUL, lambda g: dense(g, swapped(g, 4, 3)))
leaves(f"transpose {MATMUL}", lambda g: g.matmul(swapped(g, 2, 4, 3), g.input(1, 4, 5)))
leaves(MATMUL, lambda g: g.reshape(g.matmul(g.reshape(image(g), 9, 2), g.input(2, 5)), 1, 3, 3, 5))

leaves("transpose", lambda g: g.transpose(g.transpose(g.input(3, 3, 3), 1, 0, 2), 0, 2, 1))
leaves("reshape", lambda g: swapped(g, 2, 1, 3))
leaves("add", lambda g: g.transpose(steps(g, swapped(g, 2, 3), ("add", (2,))), 1, 0))
leaves("tanh", lambda g: g.reshape(unary(g, "tanh", g.reshape(g.input(2, 3), 6)), 2, 3))
leaves("sub transpose", lambda g: g.binary("sub", swapped(g, 2, 3), swapped(g, 2, 3)))
leaves("sum", lambda g: g.reshape(reduce(g, "sum", g.input(2, 3), keep=False), 2, 1))
leaves("slice", lambda g: g.index(g.index(g.input(4, 5), slice(1, 9)), ..., slice(-3, -1)))
leaves("strided_slice", lambda g: g.index(g.input(4, 5), -1))
leaves("add", lambda g: g.binary("add", g.broadcast(g.input(3, 1), 3, 4), g.input(3, 4)))
leaves("broadcast_to add", lambda g: g.binary("add", g.broadcast(g.input(4), 3, 4), g.input(4)))

NEUTRAL = [("mul", 1), ("add", 0), ("maximum", -np.inf), ("minimum", np.inf)]
leaves("", lambda g: steps(g, g.input(3), *NEUTRAL))
leaves("mul", lambda g: steps(g, g.input(3), ("mul", [[1, 1, 1]] * 2)))
leaves("add", lambda g: steps(g, g.input(3), ("add", 2), ("sub", (3,))))
leaves("add sub", lambda g: steps(g, g.input(3), ("add", 2**23 * 1.5), ("sub", 2**23 * 1.5)))
leaves(
    "mul add div",
    lambda g: g.binary("div", g.constant(1), steps(g, g.input(9), ("mul", 0), ("add", 0))),
)
leaves("", lambda g: g.binary("mul", g.transpose(g.weights(2, 3), 1, 0), g.weights(2)))
leaves("broadcast_to", lambda g: g.broadcast(g.weights(4), 100, 4))

leaves("hard_swish", lambda g: hard_swish(g, 6))
leaves("add mul div", lambda g: hard_swish(g, 5))
leaves("prelu", prelu)
leaves("l2_normalization", lambda g: normalize(g, 1e-12))
leaves("square sum maximum rsqrt mul", lambda g: normalize(g, 1e-4))
leaves("gelu", gelu)
leaves("softmax", softmax)
leaves("mean", lambda g: steps(g, reduce(g, "sum", g.input(2, 5)), ("div", 5)))
leaves("leaky_relu", lambda g: g.binary("maximum", x := g.input(9), steps(g, x, ("mul", 0.1))))
leaves("squared_difference", lambda g: unary(g, "square", g.binary("sub", image(g), image(g))))

for graphs, pipeline in (cases, FAST_MATH), (bounded, "tfl-optimize"):
    found = [[op for op in ops if op != "dequantize"] for ops in check(graphs, pipeline)]
    wrong = [(i, a, b) for i, (a, b) in enumerate(zip(found, wanted, strict=True)) if a != b]
    assert not wrong, (pipeline, wrong)
