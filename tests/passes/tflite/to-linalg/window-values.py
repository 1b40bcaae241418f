# RUN: %python %s
"""Convolutions, pools and resizes. The references have their channels first."""

import numpy as np

from tflite_suite import TFLiteSuite, constant, runtime
from window_reference import Window, same_pads

suite = TFLiteSuite()
FORMS = ["static", "dynamic"]
random = np.random.default_rng(0)


def sample(*shape):
    return random.normal(size=shape).astype(np.float32)


def last(x):
    return np.moveaxis(x, 1, -1).copy()


def slide(x, sizes, padding, strides, dilations=None):
    """The window, and the attributes that ask for it."""
    axes = "dhw"[-len(sizes):]
    options = {f"stride_{axis}": step for axis, step in zip(axes, strides)}
    options |= {f"dilation_{axis}_factor": step for axis, step in zip(axes, dilations or [])}
    lists = x.shape[2:], sizes, strides, dilations or [1] * len(sizes)
    pads = same_pads(*lists) if padding == "SAME" else [(0, 0)] * len(sizes)
    return Window(*lists, pads), dict(options, padding=padding)


def convolve(x, w, *how):
    """The result, an input of the transposed convolution and its result, and the attributes."""
    window, options = slide(x, w.shape[2:], *how)
    dy = sample(len(x), len(w), *window.counts)
    y, dx, _ = window.convolve(x, w, dy)
    return last(y), last(dy), last(dx), options


x, bias = sample(2, 4, 6, 7), sample(8)
RELU = dict(fused_activation_function="RELU")
for padding in "SAME", "VALID":
    for channels in 4, 2:
        w = sample(8, channels, 3, 2)
        y, _, _, options = convolve(x, w, padding, [2, 1], [1, 3])
        inputs = [last(x), last(w), bias]
        suite.check("conv_2d", inputs, (y + bias).clip(0), FORMS, **options, **RELU)

    w = sample(8, 1, 2, 3)
    y, _, _, options = convolve(x, w, padding, [1, 2], [2, 1])
    inputs = [last(x), w.transpose(1, 2, 3, 0).copy(), None]
    suite.check("depthwise_conv_2d", inputs, y, FORMS, depth_multiplier=2, **options)

    w = sample(3, 4, 3, 4)
    _, dy, dx, options = convolve(x, w, padding, [2, 3])
    inputs = [constant(dx.shape), w.transpose(1, 2, 3, 0).copy(), dy, bias[:4]]
    suite.check("transpose_conv", inputs, (dx + bias[:4]).clip(0), FORMS, **options, **RELU)

    solid, w = sample(1, 2, 5, 4, 3), sample(3, 2, 2, 3, 2)
    y, dy, dx, options = convolve(solid, w, padding, [1, 2, 1], [2, 1, 1])
    w = w.transpose(2, 3, 4, 1, 0).copy()
    suite.check("conv_3d", [last(solid), w, bias[:3]], y + bias[:3], ["static"], **options)
    suite.check("conv_3d_transpose", [runtime(dx.shape), w, dy, None], dx, ["static"], **options)

    window, options = slide(x, [3, 2], padding, [2, 3])
    options |= dict(filter_height=3, filter_width=2, fused_activation_function="RELU_N1_TO_1")
    for name, function in ("average_pool_2d", np.mean), ("max_pool_2d", np.max):
        pooled = window.pool(x, lambda elements: function(elements, 0))
        suite.check(name, [last(x)], last(pooled).clip(-1, 1), FORMS, **options)

# A plane is its own interpolation, so a result shows the coordinates that it was read at.
plane = np.float32(np.add.outer([0, 10, 20], [0, 1]))[None, :, :, None]
for options, linear, nearest in [
    ({}, [[0, 1.5], [0, 0.5, 1, 1]], [[0, 1], [0, 0, 1, 1]]),
    (dict(align_corners=True), [[0, 2], [0, 1 / 3, 2 / 3, 1]], [[0, 2], [0, 0, 1, 1]]),
    (dict(half_pixel_centers=True), [[0.25, 1.75], [0, 0.25, 0.75, 1]], [[0, 2], [0, 0, 1, 1]]),
]:
    for name, (rows, columns) in ("resize_bilinear", linear), ("resize_nearest_neighbor", nearest):
        resized = np.float32(np.add.outer(10 * np.array(rows), columns))[None, :, :, None]
        suite.check(name, [plane, runtime([2, 4])], resized, ["dynamic"], **options)
# A max_pool_2d passes over NaN, and starts from the least finite number.
holes = np.float32([np.nan, 1, 2, np.nan, np.nan, -np.inf]).reshape(1, 1, 6, 1)
suite.check("max_pool_2d", [holes], np.float32([1, 2, np.finfo("f").min]).reshape(1, 1, 3, 1),
            filter_height=1, filter_width=2, stride_h=1, stride_w=2, padding="VALID")
suite.run()
