# RUN: %python %s
"""Integer products give the same sums in each of their narrow forms."""

import numpy as np

from mlir_text import dense, tensor_type
from native_module import NativeModule
from onnx_suite import Input, OnnxSuite
from value_suite import ObjectSuite
from window_reference import Window


class StockSuite(OnnxSuite):
    """Stock tools run the form for any CPU, whichever this machine has."""

    def __init__(self, cpu):
        target = f"codegen-set-target{{target-cpu={cpu}}}"
        super().__init__(f"lower-to-linalg,{target},codegen-narrow-products")

    def build(self, text):
        assert "xi16>" in text, "no product is narrowed"
        return NativeModule(text)


class NativeSuite(OnnxSuite, ObjectSuite):
    pass


def draw(rng, dtype, *shape):
    """Half of the elements are extremes, which would show a sum that saturates."""
    limits = np.iinfo(dtype)
    x = rng.integers(limits.min, limits.max, shape, dtype, True)
    return np.where(rng.random(shape) < 0.5, x, rng.choice([limits.min, limits.max], shape)).astype(
        dtype
    )


def steps(x, zero):
    return x.astype(np.int64) - zero


def convolve(x, w, window, groups):
    pairs = zip(np.split(x, groups, 1), np.split(w, groups))
    zeros = np.zeros((len(x), len(w) // groups, *window.counts), np.int64)
    return np.concatenate([window.convolve(*pair, zeros)[0] for pair in pairs], 1)


def add_convolutions(suite, rng):
    # The input's channels, the result's, the groups, the window's sizes and its dilation.
    for number, (inputs, outputs, groups, sizes, dilation) in enumerate([
        (8, 19, 1, (3, 3), 1), (3, 16, 1, (3, 2), 1), (1, 8, 1, (2, 3), 1), (1, 8, 1, (3, 3), 2),
        (18, 18, 18, (3, 3), 1), (4, 8, 4, (3, 2), 1), (10, 6, 2, (2, 2), 1), (5, 33, 1, (1, 1), 1),
    ]):
        pads = [(1, 0), (number % 3, 1)] if sizes != (1, 1) else [(0, 0)] * 2
        window = Window([6, 7], sizes, [2, 1], [1, dilation], pads)
        for dtype, form, zero_form, centered in [
            (np.int8, "static", "constant", True),
            (np.uint8, "dynamic", "static", number % 2),
        ]:
            x, zero = draw(rng, dtype, 2, inputs, 6, 7), draw(rng, dtype)
            w = draw(rng, np.int8, outputs, inputs // groups, *sizes)
            w_zero = draw(rng, np.int8, outputs) * np.int8(not centered)
            sums = convolve(steps(x, zero), steps(w, w_zero[:, None, None, None]), window, groups)
            given = [x, Input(w, "constant"), Input(zero, zero_form), Input(w_zero, "constant")]
            suite.check(
                "ConvInteger", given, np.int32(sums), [form], group=groups, strides=[2, 1],
                dilations=[1, dilation], pads=[*np.ravel(pads, "F")],
            )

        # The bias takes in the zero point. Scales that are powers of two round nothing.
        bias = rng.integers(-9999, 9999, outputs, np.int32)
        w_zero, one, scale, y_zero = np.int8(0), np.float32(1), np.float32(512), np.uint8(99)
        sums = convolve(steps(x, zero), steps(w, 0), window, groups) + bias[:, None, None]
        rest = [one, zero, w, one, w_zero, scale, y_zero, bias]
        suite.check(
            "QLinearConv", [x, *(Input(np.asarray(y), "constant") for y in rest)],
            np.uint8(np.clip(np.round(sums / scale) + y_zero, 0, 255)), ["static"], group=groups,
            strides=[2, 1], dilations=[1, dilation], pads=[*np.ravel(pads, "F")],
        )


def add_channels_last(suite, rng):
    """Here the channels and a row of the window may be one run of terms."""
    for channels, size, stride, dilation in [
        (3, 3, 2, 1), (3, 4, 1, 1), (5, 2, 3, 1), (2, 3, 1, 1), (3, 3, 1, 2), (3, 1, 1, 1),
    ]:
        window = Window([4, 9], [2, size], [1, stride], [1, dilation], [(0, 0)] * 2)
        x, w = draw(rng, np.int8, 2, 4, 9, channels), draw(rng, np.int8, 17, 2, size, channels)
        sums = convolve(*(np.moveaxis(steps(y, 0), 3, 1) for y in (x, w)), window, 1)
        y = np.ascontiguousarray(np.moveaxis(sums, 1, 3), np.int32)
        X, W, Y = map(tensor_type, (x, w, y))
        suite.function(f"""(%x: {X}) -> {Y} {{
          %w = arith.constant {dense(w)}
          %zeros = arith.constant dense<0> : {Y}
          %0 = linalg.conv_2d_nhwc_fhwc {{strides = dense<[1, {stride}]> : tensor<2xi64>,
                                         dilations = dense<[1, {dilation}]> : tensor<2xi64>}}
              ins(%x, %w : {X}, {W}) outs(%zeros : {Y}) -> {Y}
          return %0 : {Y}
        }}""").gives(x, y)


def add_matmuls(suite, rng):
    for shape, weights in [
        ((7, 64), (64, 35)), ((1, 13), (13, 40)), ((2, 3, 9), (2, 9, 5)), ((2, 3, 9), (9, 1)),
        ((37,), (37, 4)),
    ]:
        for dtype, w_zero, form, w_form in [
            (np.uint8, np.int8(0), "static", "constant"),
            (np.int8, np.uint8(128), "static", "static"),
            (np.int8, np.uint8(3), "dynamic", "dynamic"),
        ]:
            x, zero = draw(rng, dtype, *shape), draw(rng, dtype)
            w = draw(rng, w_zero.dtype, *weights)
            zeros = Input(zero, "static"), Input(np.asarray(w_zero), "constant")
            given = [x, Input(w, w_form), *zeros]
            suite.check("MatMulInteger", given, np.int32(steps(x, zero) @ steps(w, w_zero)), [form])

    # A zero point for each row cannot be taken out in the same way.
    x, zero, w = draw(rng, np.uint8, 5, 12), draw(rng, np.uint8, 5), draw(rng, np.int8, 12, 6)
    suite.check("MatMulInteger", [x, w, zero], np.int32(steps(x, zero[:, None]) @ w), ["static"])

    # The sums of unsigned bytes wrap around here, and the result does not.
    x, w = np.full((2, 70000), 127, np.int8), np.full((70000, 2), 127, np.int8)
    suite.check("MatMulInteger", [x, w], np.int32(steps(x, 0) @ w), ["static"])

    x, w, start = draw(rng, np.int8, 5, 11), draw(rng, np.int8, 11, 6), draw(rng, np.int32, 5, 6)
    suite.function("""(%x: tensor<5x11xi8>, %w: tensor<11x6xi8>, %start: tensor<5x6xi32>)
        -> tensor<5x6xi32> {
      %0 = linalg.matmul ins(%x, %w : tensor<5x11xi8>, tensor<11x6xi8>)
          outs(%start : tensor<5x6xi32>) -> tensor<5x6xi32>
      return %0 : tensor<5x6xi32>
    }""").gives([x, w, start], (steps(x, 0) @ w + start).astype(np.int32))


for suite in *map(StockSuite, ["cascadelake", "haswell"]), NativeSuite("--target-cpu", "native"):
    add_convolutions(suite, np.random.default_rng(0))
    add_matmuls(suite, np.random.default_rng(1))
    add_channels_last(suite, np.random.default_rng(2))
    suite.run()
