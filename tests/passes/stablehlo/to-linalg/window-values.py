# RUN: %python %s
"""Convolution, reduce_window and select_and_scatter, over windows of random geometry."""

import numpy as np

from mlir_text import dense
from operator_suite import runtime
from stablehlo_suite import StablehloSuite, reducer
from window_reference import Window

random = np.random.default_rng(0)
suite = StablehloSuite()


def numbers(*shape, dtype=np.float32):
    return random.integers(-9, 9, shape).astype(dtype)


def choose(low, high, count):
    return random.integers(low, high + 1, count).tolist()


def random_window(rank, most_spread=2, most_dilation=2):
    """A window that fits, the shape of its input, and how far that is spread."""
    while True:
        shape, spreads = choose(2, 5, rank), choose(1, most_spread, rank)
        extents = [(n - 1) * s + 1 for n, s in zip(shape, spreads)]
        pads = list(zip(choose(-1, 2, rank), choose(-1, 2, rank)))
        steps = choose(1, 3, rank), choose(1, 2, rank), choose(1, most_dilation, rank)
        window = Window(extents, *steps, pads)
        if all(count > 0 for count in window.counts):
            return window, shape, spreads


def spread(x, window, spreads, value):
    result = np.full([*x.shape[: x.ndim - len(spreads)], *window.extents], value, x.dtype)
    result[(..., *(slice(None, None, s) for s in spreads))] = x
    return result


def padding(window):
    return np.array(window.pads, np.int64).reshape(-1, 2)


def shuffle(x, batch, feature):
    """`x` in a random layout, and the layout's text."""
    order = random.permutation(x.ndim)
    names = [batch, feature, *map(str, range(x.ndim - 2))]
    return x.transpose(order).copy(), f"[{', '.join(names[i] for i in order)}]"


def check_convolution(rank, feature_groups, batch_groups, is_dynamic=False):
    window, shape, spreads = random_window(rank)
    x = numbers(2 * batch_groups, 2 * feature_groups, *shape)
    w = numbers(2 * feature_groups * batch_groups, 2, *window.sizes)
    flags = choose(0, 1, rank)
    flipped = np.flip(w, [2 + axis for axis, flag in enumerate(flags) if flag])
    runs = np.split(spread(x, window, spreads, 0), batch_groups), np.split(flipped, batch_groups)
    zeros = np.zeros((2, 2 * feature_groups, *window.counts), np.float32)
    y = np.concatenate([window.convolve(xs, ws, zeros)[0] for xs, ws in zip(*runs)], 1)

    (x, lhs), (w, rhs), (y, out) = shuffle(x, "b", "f"), shuffle(w, "o", "i"), shuffle(y, "b", "f")
    attributes = {
        "dimension_numbers": f"#stablehlo.conv<{lhs}x{rhs}->{out}>",
        "window_strides": window.strides,
        "lhs_dilation": spreads,
        "rhs_dilation": window.dilations,
        "feature_group_count": feature_groups,
        "batch_group_count": batch_groups,
    }
    if flags:
        attributes["window_reversal"] = f"array<i1: {str([*map(bool, flags)]).lower()[1:-1]}>"
    forms = ["static", "dynamic"]
    if is_dynamic:
        suite.check("dynamic_conv", [x, w, runtime(padding(window))], y, forms, **attributes)
    else:
        suite.check("convolution", [x, w], y, forms, padding=dense(padding(window)), **attributes)


for rank in (0, 1, 2, 2):
    for groups in [(1, 1), (3, 1), (1, 3)]:
        check_convolution(rank, *groups)
check_convolution(2, 1, 2, is_dynamic=True)


def window_attributes(window):
    return {
        "window_dimensions": window.sizes,
        "window_strides": window.strides,
        "padding": dense(padding(window)),
    }


for rank in (1, 2, 2, 3):
    window, shape, spreads = random_window(rank)
    x = numbers(*shape)
    for operator, reduce, initial in [("add", np.sum, 0), ("maximum", np.max, -np.inf)]:
        image = spread(x, window, spreads, initial)
        y = [
            reduce([initial] + [image[at] for _, at in window.taps(place)])
            for place in np.ndindex(*window.counts)
        ]
        suite.check(
            "reduce_window",
            [x, np.float32(initial)],
            np.float32(y).reshape(window.counts),
            regions=[reducer(operator, np.float32)],
            base_dilations=spreads,
            window_dilations=window.dilations,
            **window_attributes(window),
        )

# Two inputs: the greatest element of each window, and its tag.
suite.check(
    "reduce_window",
    [np.float32([3, 1, 4, 9, 5]), np.int32([10, 11, 12, 13, 14]), np.float32(0), np.int32(-1)],
    [np.float32([3, 4, 9, 9]), np.int32([10, 12, 13, 13])],
    regions=[
        """^bb0(%a: tensor<f32>, %i: tensor<i32>, %b: tensor<f32>, %j: tensor<i32>):
      %p = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %c = stablehlo.select %p, %a, %b : tensor<i1>, tensor<f32>
      %k = stablehlo.select %p, %i, %j : tensor<i1>, tensor<i32>
      stablehlo.return %c, %k : tensor<f32>, tensor<i32>"""
    ],
    window_dimensions=[2],
)
# A body that is wider than its input, and a window that is larger.
for size, sums in [(2, [200, 200]), (4, [])]:
    suite.check(
        "reduce_window",
        [np.int8([100, 100, 100]), np.int8(0)],
        np.int32(sums),
        regions=[reducer("add", np.int32)],
        window_dimensions=[size],
    )

for rank, direction, pick in [(1, "GE", max), (2, "GE", max), (2, "LE", min), (3, "GE", max)]:
    window, shape, _ = random_window(rank, most_spread=1, most_dilation=1)
    x, source = numbers(*shape) // 4, numbers(*window.counts)
    y = np.full(shape, 100, np.float32)
    for place in np.ndindex(*window.counts):
        if taps := [at for _, at in window.taps(place)]:
            y[pick(taps, key=x.__getitem__)] += source[place]
    select = f"""^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %p = stablehlo.compare {direction}, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %p : tensor<i1>"""
    suite.check(
        "select_and_scatter",
        [x, source, np.float32(100)],
        y,
        regions=[select, reducer("add", np.float32)],
        **window_attributes(window),
    )

suite.run()
