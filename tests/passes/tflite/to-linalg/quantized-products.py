# RUN: %python %s
"""Convolutions and matmuls on integers, and with floats that are quantized as they come."""

import numpy as np

from quantized_suite import Quantization, QuantizedSuite, rescale, round_away
from tflite_suite import constant
from window_reference import Window

rng = np.random.default_rng(0)
suite = QuantizedSuite()
WINDOW = Window([5, 4], [3, 2], [2, 1], [1, 1], [(1, 1), (0, 1)])
SLIDES = dict(stride_h=2, stride_w=1, padding="SAME")
CHANNELS = 6
INT32_CODE = 2


def first(x):
    return x.transpose(0, 3, 1, 2)


def convolve(x, w):
    zeros = np.zeros((len(x), len(w), *WINDOW.counts), x.dtype)
    return WINDOW.convolve(first(x), first(w), zeros)[0].transpose(0, 2, 3, 1)


def convolve_transposed(x, w):
    zeros = np.zeros((len(x), len(w), *WINDOW.extents), x.dtype)
    return WINDOW.convolve(zeros, w.transpose(3, 0, 1, 2), first(x))[1].transpose(0, 2, 3, 1)


# The op, its options, the shapes of input and weights, the weights' axis of channels, the axes of
# the input that dynamic range takes together, and the sums.
PRODUCTS = [
    ("conv_2d", SLIDES, (2, 5, 4, 3), (6, 3, 2, 3), 0, (1, 2, 3), convolve),
    ("conv_2d", SLIDES, (2, 5, 4, 4), (6, 3, 2, 2), 0, (1, 2, 3), convolve),
    ("depthwise_conv_2d", SLIDES, (2, 5, 4, 3), (1, 3, 2, 6), 3, (1, 2, 3),
     lambda x, w: convolve(x, w.swapaxes(0, 3))),
    ("transpose_conv", SLIDES, (2, 3, 4, 3), (6, 3, 2, 3), 0, (1, 2, 3), convolve_transposed),
    ("fully_connected", dict(keep_num_dims=True), (2, 3, 9), (6, 9), 0, 2, lambda x, w: x @ w.T),
    ("fully_connected", dict(asymmetric_quantize_inputs=True), (4, 3, 3), (6, 9), 0, (1, 2),
     lambda x, w: x.reshape(4, 9) @ w.T),
    ("batch_matmul", {}, (2, 3, 9), (9, 6), 1, 2, np.matmul),
    ("batch_matmul", dict(adj_x=True, adj_y=True, asymmetric_quantize_inputs=True), (9, 3),
     (2, 6, 9), 1, 0, lambda x, w: x.T @ w.swapaxes(1, 2)),
]


def check(name, x, w, bias, result, **options):
    inputs = [x, w] if name == "batch_matmul" else [x, w, bias]
    if name == "transpose_conv":
        inputs = [constant([2, 5, 4, CHANNELS], np.int32), w, x, bias]
    suite.quantized(name, inputs, result, **options)


def quantize_dynamically(x, axes, asymmetric):
    """Gives the real numbers that the integers stand for."""
    low = np.minimum(x.min(axes, keepdims=True), 0)
    high = np.maximum(x.max(axes, keepdims=True), 0)
    scale = (high - low) / 255 if asymmetric else np.maximum(-low, high) / 127
    scale[scale == 0] = 1
    zero = round_away(-128 - low / scale) if asymmetric else 0
    return (np.clip(round_away(x / scale + zero), -128, 127) - zero) * scale


for name, options, shape, weights, axis, together, multiply in PRODUCTS:
    each = Quantization(np.int8, rng.uniform(0.002, 0.01, CHANNELS), axis=axis)
    has_bias = name != "batch_matmul"
    for p, q, r, bias_type, forms in [
        (Quantization(np.int8, 0.02, -70), each, Quantization(np.int8, 0.05, 9), np.int32,
         ["dynamic", "constant"]),
        (Quantization(np.uint8, 0.02, 150), Quantization(np.uint8, 0.007, 120),
         Quantization(np.uint8, 0.03, 130), None, ["static"]),
        (Quantization(np.int16, 1e-4), each, Quantization(np.int16, 2e-4), np.int64, ["static"]),
        (Quantization(np.int16, 1e-4), each, Quantization(np.int16, 2e-4), np.int32, ["static"]),
    ]:
        x, w, bias = p.random(rng, *shape), q.random(rng, *weights), None
        sums, fused, bounds = multiply(x.steps, w.steps), {}, []
        if has_bias and bias_type:
            bias = Quantization(bias_type, p.scale * q.scale, axis=0).of_reals(
                rng.normal(0, 1, CHANNELS))
            sums, fused, bounds = sums + bias.steps, dict(fused_activation_function="RELU6"), [0, 6]
        bits = 64 if p.dtype == np.int16 else 32
        if bias and bias_type == np.int64:
            bias = bias.stored
        elif bias and p.dtype == np.int16:
            bits, fused["mlird.quantized_bias_type"] = 32, INT32_CODE
        factor = float(p.scale) * q.scale.astype(float) / float(r.scale)
        if p.dtype == np.uint8:
            factor = float(p.scale * q.scale) / float(r.scale)
        up = p.dtype == np.uint8 if name == "transpose_conv" else shape[-1] == weights[-1]
        steps = rescale(sums, factor, bits, up or "conv" not in name)
        check(name, x, w, bias, r.of_steps(steps, *bounds), forms=forms, **options, **fused)

    for q, form in ((each, "dynamic"), (Quantization(np.int8, 0.004), "static")):
        x, w = rng.normal(0.5, 1, shape).astype(np.float32), q.random(rng, *weights)
        # A range of zero must not be divided by.
        x[0] = 0
        asymmetric = options.get("asymmetric_quantize_inputs", False)
        if "conv" in name:
            asymmetric = name != "conv_2d" or q is each or shape[3] != weights[3]
        result = multiply(quantize_dynamically(x, together, asymmetric), w.reals.astype(float))
        bias, fused = rng.normal(0, 1, CHANNELS).astype(np.float32), {}
        if has_bias:
            result, fused = np.maximum(result + bias, 0), dict(fused_activation_function="RELU")
        check(name, x, w, bias, np.float32(result), forms=[form], **options, **fused)

# -1.5 goes up in the channels that fill a vector of 8, and away from zero in the others.
unit = Quantization(np.int8, 1.0)
x, w = unit.of_steps(np.full((1, 1, 1, 10), -3)), unit.of_steps(np.ones((1, 1, 1, 10)))
quarter, options = Quantization(np.int8, 4.0), dict(stride_h=1, stride_w=1, padding="VALID")
suite.quantized("depthwise_conv_2d", [x, w.holding(w.stored * 2), None],
                quarter.of_steps(np.array([[[[-1] * 8 + [-2] * 2]]])), **options)
suite.quantized("conv_2d", [x, w, None], quarter.of_steps(np.full((1, 1, 1, 1), -7)), **options)

# With a scale for each channel, the bias is added as it is stored, whatever its own scale.
w = Quantization(np.int8, [1.0, 2.0], axis=0).of_steps(np.zeros((2, 1)))
bias = Quantization(np.int32, [8.0, 8.0], axis=0).of_steps(np.array([5, 5]))
suite.quantized("fully_connected", [unit.of_reals([[1]]), w, bias], unit.of_reals([[5, 10]]))

# These scales give another multiplier when their product is rounded to f32, and `total` is a
# sum that shows it. The kernels with one multiplier for all channels round so.
FROM, BY, TO = np.float32([0.246, 0.00375, 0.0264])
EXACT, ROUNDED = float(FROM) * float(BY) / float(TO), float(FROM * BY) / float(TO)
[total, *_] = np.flatnonzero(rescale(np.arange(5000), EXACT) != rescale(np.arange(5000), ROUNDED))
for dtype, zero in (np.uint8, 0), (np.int8, -128):
    steps = np.reshape(divmod(total, 100), (1, 1, 1, 2))
    x, r = Quantization(dtype, FROM, zero).of_steps(steps), Quantization(dtype, TO, zero)
    one = Quantization(dtype, BY)
    for q in [one, Quantization(dtype, [BY, BY], axis=0)][:1 + (dtype == np.int8)]:
        w = q.of_steps(np.reshape([100, 1] * 2, (2, 1, 1, 2)))
        by_rounded, by_exact = (r.of_steps(rescale(np.full((1, 1, 1, 2), total), factor))
                                for factor in (ROUNDED, EXACT))
        y = by_rounded if dtype == np.uint8 else by_exact
        suite.quantized("conv_2d", [x, w, None], y, forms=["static"], **options)
        suite.quantized("transpose_conv", [constant([1, 1, 1, 2], np.int32), w, x, None], y,
                        forms=["static"], **options)
        w = w.holding(w.stored.reshape(2, 2))
        suite.quantized("fully_connected", [x, w, None], by_rounded if q is one else by_exact,
                        forms=["static"], keep_num_dims=True)
    w = one.of_steps(np.array([[100, 100], [1, 1]]))
    suite.quantized("batch_matmul", [x, w], by_rounded, forms=["static"])
    x, w = x.holding(x.stored.reshape(1, 1, 2, 1)), w.holding(w.stored[None, None])
    suite.quantized("depthwise_conv_2d", [x, w, None], y, forms=["static"], **options)

# Without a bias, the kernel for int16 rounds 5 / 4 twice.
x, w = Quantization(np.int16, 1.0).of_steps(np.array([[5]])), unit.of_steps(np.array([[1]]))
suite.quantized("fully_connected", [x, w, None], Quantization(np.int16, 4.0).of_reals([[8]]))

# A sum past 32 bits.
x = Quantization(np.int16, 1.0).of_steps(np.full((1, 1000), 32767))
w = Quantization(np.int8, 1.0).of_steps(np.full((1, 1000), 127))
suite.quantized("fully_connected", [x, w, None],
                Quantization(np.int16, 2.0**20).of_reals([[1000 * 32767 * 127]]))

suite.run()
