# RUN: %python %s
"""Operators after DequantizeLinear give what floats would, whether or not they use the integers."""

from dataclasses import dataclass

import numpy as np

from mlir_text import dense, tensor_type
from onnx_suite import UNKNOWN, OnnxSuite, constant
from value_suite import lower
from window_reference import Window

rng = np.random.default_rng(0)
suite = OnnxSuite()
on_integers, on_floats = [], []


@dataclass
class Value:
    name: str
    type: str
    array: np.ndarray


class Graph:
    def __init__(self):
        self.lines, self.arguments = [], []

    def argument(self, array):
        self.arguments.append(Value(f"%a{len(self.arguments)}", tensor_type(array), array))
        return self.arguments[-1]

    def add(self, text, type, array):
        self.lines.append(f"%v{len(self.lines)} = {text} -> {type}\n")
        return Value(f"%v{len(self.lines) - 1}", type, array)

    def constant(self, array):
        array = np.asarray(array)
        text = f'"onnx.Constant"() <{{value = {dense(array)}}}> : ()'
        return self.add(text, tensor_type(array), array)

    def node(self, operator, inputs, result, attributes=""):
        inputs = [x if isinstance(x, Value) else self.constant(x) for x in inputs]
        names, types = ", ".join(x.name for x in inputs), ", ".join(x.type for x in inputs)
        return self.add(f'"onnx.{operator}"({names}) {{{attributes}}} : ({types})', UNKNOWN, result)

    def dequantized(self, dtype, shape, axis=None, zero=None, scale=None, is_constant=False):
        """Scales are powers of two, so that short sums of floats are exact."""
        limits, count = np.iinfo(dtype), () if axis is None else shape[axis]
        stored = rng.integers(limits.min, limits.max, shape, dtype, True)
        scale = np.float32(2.0 ** rng.integers(-7, -4, count) if scale is None else scale)
        zero = dtype(rng.integers(limits.min, limits.max, count) if zero is None else zero)
        along = [-1 if n == axis else 1 for n in range(len(shape))]
        real = (np.float64(stored) - np.reshape(zero, along)) * np.reshape(scale, along)
        x = self.constant(stored) if is_constant else self.argument(stored)
        return self.node("DequantizeLinear", [x, scale, zero], real, f"axis = {axis or 0} : si64")

    def quantize(self, x, scale, zero):
        limits = np.iinfo(zero.dtype)
        steps = np.round(np.float32(x.array) / np.float32(scale))
        stored = np.clip(steps + zero, limits.min, limits.max)
        return self.node("QuantizeLinear", [x, np.float32(scale), zero], stored.astype(zero.dtype))

    def finish(self, y, kind):
        parameters = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        body = "".join(self.lines)
        text = f"({parameters}) -> {UNKNOWN} {{\n{body}return {y.name} : {UNKNOWN}\n}}"
        expected = np.float32(y.array) if y.array.dtype.kind == "f" else y.array
        kind.append(suite.function(text).gives([x.array for x in self.arguments], expected).text)


WINDOW = Window([5, 6], [3, 2], [2, 1], [1, 1], [(1, 1), (0, 1)])
SLIDES = "strides = [2, 1], pads = [1, 0, 1, 1]"
for x_axis, w_axis, kind in [
    (None, 0, on_integers), (None, None, on_integers), (None, 1, on_floats), (1, 0, on_floats),
]:
    g = Graph()
    x = g.dequantized(np.uint8, (2, 4, 5, 6), x_axis)
    w = g.dequantized(np.int8, (4, 4, 3, 2), w_axis, is_constant=True)
    stored = np.int32([-900, 0, 7, 300])
    bias = g.node("DequantizeLinear", [stored, np.float32(0.25)], stored / 4)
    sums = WINDOW.convolve(x.array, w.array, np.zeros((2, 4, *WINDOW.counts)))[0]
    y = g.node("Conv", [x, w, bias], sums + bias.array[:, None, None], SLIDES)
    g.finish(g.quantize(y, 0.3, np.uint8(77)) if w_axis is None else y, kind)

for axis, attributes, factor, kind in [
    (0, "transB = 1 : si64", 1, on_integers), (1, "", 1, on_integers),
    (1, "transB = 1 : si64", 1, on_floats), (0, "", 1, on_floats),
    (1, "alpha = 2.0 : f32", 2, on_floats),
]:
    g = Graph()
    x, w = g.dequantized(np.int8, (7, 8)), g.dequantized(np.uint8, (8, 8), axis)
    bias = np.float32(rng.integers(-9, 9, (7, 1)))
    sums = x.array @ (w.array.T if "transB" in attributes else w.array)
    g.finish(g.node("Gemm", [x, w, bias], factor * sums + bias, attributes), kind)

for shape, weights, axis, kind in [
    ((2, 3, 8), (8, 8), 1, on_integers), ((8,), (2, 8, 5), 2, on_integers),
    ((2, 3, 8), (8, 8), 0, on_floats), ((3, 8), (3, 8, 5), 0, on_floats),
]:
    g = Graph()
    x, w = g.dequantized(np.uint8, shape), g.dequantized(np.int8, weights, axis)
    g.finish(g.node("MatMul", [x, w], x.array @ w.array), kind)

# The axis of the scales follows a transpose.
for axis, attributes, kind in [
    (0, "", on_integers), (0, "perm = [1, 0]", on_integers), (1, "", on_floats),
]:
    g = Graph()
    x, w = g.dequantized(np.uint8, (5, 2, 4)), g.dequantized(np.int8, (8, 8), axis)
    x = g.node("Flatten", [x], x.array.reshape(5, 8))
    w = g.node("Transpose", [w], w.array.T, attributes)
    g.finish(g.node("MatMul", [x, w], x.array @ w.array), kind)

# This sum would overflow an i32.
g = Graph()
x, w = (
    g.node("DequantizeLinear", [g.argument(stored), np.float32(1)], np.float64(stored))
    for stored in (np.full(shape, 255, np.uint8) for shape in ((1, 33026), (33026, 1)))
)
y = g.node("MatMul", [x, w], x.array @ w.array)
g.finish(g.quantize(y, 2**25, np.int8(0)), on_floats)

# The first row of windows holds only padding. A negative scale reverses the order.
POOL = Window([5, 6], [2, 2], [2, 2], [1, 1], [(0, 0), (0, 0)])
for scale, to_scale, to_zero, kind in [
    (0.1, 0.1, np.int8(-7), on_integers), (0.1, 0.2, np.int8(-7), on_floats),
    (0.1, 0.1, np.int8(3), on_floats), (0.1, 0.1, np.uint8(249), on_floats),
    (-0.125, -0.125, np.int8(-7), on_floats), (0.1, None, None, on_floats),
]:
    g = Graph()
    x = g.dequantized(np.int8, (2, 3, 5, 6), zero=-7, scale=scale)
    pooled = POOL.pool(x.array, lambda taps: taps.max(0))
    pooled = np.pad(pooled, [(0, 0), (0, 0), (1, 0), (0, 0)], constant_values=-np.inf)
    attributes = "kernel_shape = [2, 2], strides = [2, 2], pads = [2, 0, 0, 0]"
    y = g.node("MaxPool", [x], pooled, attributes)
    g.finish(g.quantize(y, to_scale, to_zero) if to_scale else y, kind)

for other in 0.3, 0.7:
    g = Graph()
    x, y = (g.dequantized(np.uint8, (9, 8), zero=200, scale=scale) for scale in (0.3, other))
    y = g.node("Concat", [x, y], np.concatenate([x.array, y.array]), "axis = 0 : si64")
    y = g.node("Gather", [y, np.int64([17, 0, 3, 9, 4])], y.array[[17, 0, 3, 9, 4]])
    g.finish(g.quantize(y, 0.3, np.uint8(200)), on_integers if other == 0.3 else [])

# Ties go to even before the zero point is added, and NaN gives 0.
for dtype in np.uint8, np.int8, np.uint16, np.int16:
    limits = np.iinfo(dtype)
    halves = np.float32(np.append(np.arange(-300, 300), np.arange(-3, 3) + 2 * limits.max) / 2)
    x = np.concatenate([halves, np.nextafter(halves, halves - 1), np.nextafter(halves, halves + 1)])
    special = [np.inf, -np.inf, 3e38, -3e38, 2**23 + 1, -2**22, -0.0, 1e-45, np.nan]
    x = np.append(x, np.float32(special))
    for zero in limits.min, limits.max, 1:
        stored = np.nan_to_num(np.clip(np.round(x) + np.float32(zero), limits.min, limits.max))
        given = [x, constant(1, np.float32), constant(zero, dtype)]
        suite.check("QuantizeLinear", given, stored.astype(dtype), ["static"])

for low, high in (-3, 5), (1, 2), (-2, -1), (0, 0), (-1e-30, 1e30):
    x = np.float32(rng.uniform(low, high, (3, 67)))
    least, greatest = min(x.min(), np.float32(0)), max(x.max(), np.float32(0))
    scale = (greatest - least or np.float32(1)) / np.float32(255)
    zero = np.round(-least / scale)
    stored = np.clip(np.round(x / scale) + zero, 0, 255)
    results = [np.uint8(stored), scale, np.uint8(zero)]
    suite.check("DynamicQuantizeLinear", [x], results, ["dynamic"])
for nan in np.nan, -np.nan:
    x = np.float32([-1, nan, 2] * 20)
    results = [np.zeros(60, np.uint8), np.float32(nan), np.uint8(0)]
    suite.check("DynamicQuantizeLinear", [x], results, ["static"])
suite.run()


def reduces_floats(text):
    yields = (part.partition("linalg.yield")[2] for part in text.split('"reduction"]')[1:])
    return any(rest.partition("\n")[0].endswith("f32") for rest in yields)


assert not reduces_floats(lower("".join(on_integers)))
assert all(map(reduces_floats, lower("".join(on_floats)).split("func.func")[1:]))
