# RUN: %python %s
"""Scalar functions, broadcasting and casts, against numpy."""

import itertools
import math

import numpy as np

from onnx_suite import Input, OnnxSuite

np.seterr(all="ignore")
suite = OnnxSuite()
RUN_AND_FOLDED = ("static", "constant")

reals = np.array([-2.5, -1, 0, 0.5, 1.5, 7, np.inf, np.nan], np.float32)
signed = np.array([-7, -1, 3, 100, 3], np.int8)
unsigned = np.array([200, 1, 3, 100, 255], np.uint8)
truths = np.array([False, False, True, True, False])
complexes = np.array([1 + 2j, -3 + 0.5j, 2j], np.complex64)


def divide(x, y):
    return x / y if x.dtype.kind in "fc" else np.trunc(x / y).astype(x.dtype)


for name, reference, samples in (
    ("Abs", np.abs, (reals, signed, unsigned, complexes)),
    ("Ceil", np.ceil, (reals,)),
    ("Cos", np.cos, (reals, complexes)),
    ("Erf", np.vectorize(math.erf, [np.float32]), (reals,)),
    ("Exp", np.exp, (reals, reals.astype(np.float16), reals.astype(np.float64), complexes)),
    ("Floor", np.floor, (reals,)),
    ("IsNaN", np.isnan, (reals, reals.astype(np.float16))),
    ("Log", np.log, (reals, complexes)),
    ("Neg", np.negative, (reals, signed, complexes)),
    ("Not", np.logical_not, (truths,)),
    ("Relu", lambda x: np.maximum(x, 0), (reals, signed)),
    ("Round", np.round, (reals,)),
    ("Sin", np.sin, (reals, complexes)),
    ("Sqrt", np.sqrt, (reals, complexes)),
    ("Tanh", np.tanh, (reals, complexes)),
):
    for x in samples:
        suite.check(name, [x], reference(x), RUN_AND_FOLDED)

ordered = (reals, signed, unsigned)
for name, reference, samples in (
    ("Add", np.add, (*ordered, complexes)),
    ("And", np.logical_and, (truths,)),
    ("Div", divide, (*ordered, complexes)),
    ("Equal", np.equal, (*ordered, truths, complexes)),
    ("Greater", np.greater, ordered),
    ("GreaterOrEqual", np.greater_equal, ordered),
    ("Less", np.less, ordered),
    ("LessOrEqual", np.less_equal, ordered),
    ("Max", np.maximum, ordered),
    ("Min", np.minimum, ordered),
    ("Mul", np.multiply, (*ordered, complexes)),
    ("Or", np.logical_or, (truths,)),
    ("Sub", np.subtract, (*ordered, complexes)),
    ("Xor", np.logical_xor, (truths,)),
):
    for x in samples:
        suite.check(name, [x[:, None], x], reference(x[:, None], x), ("static",))

suite.check("Sum", [reals], reals)
suite.check("Sum", [reals, reals[:2, None], reals[5]], reals + reals[:2, None] + reals[5])
suite.check("Where", [truths, unsigned[:, None], unsigned[0]],
            np.where(truths, unsigned[:, None], unsigned[0]))

# A dynamic size may turn out to be 1, or 0.
grid = np.arange(6, dtype=np.int32).reshape(2, 3)
for form in ("static", "dynamic"):
    function = suite.node("Sub", [Input(grid, form), Input(grid, "dynamic")], [grid])
    for y in (grid, grid[:1], grid[:, :1], grid[:1, :1]):
        function.gives([grid, y * 10], grid - y * 10)
    function.aborts([grid, grid[:, :2]], "do not broadcast")
function.gives([grid[:1], grid[:, :1]], grid[:1] - grid[:, :1])
function.gives([grid[:0], grid[:1]], grid[:0]).gives([grid[:1], grid[:0]], grid[:0])

TYPES = (np.bool_, np.int8, np.uint8, np.int64, np.uint64, np.float16, np.float32, np.float64)
for source, target in itertools.product(TYPES, TYPES):
    x = np.array([0, 1, 2.75, 127]).astype(source)
    if x.dtype.kind in "iu":
        x = np.append(x, np.array([-1, -128, 1000]).astype(source))
    suite.check("Cast", [x], x.astype(target), ("static",), to=target)
suite.check("CastLike", [signed, reals], signed.astype(np.float32))
suite.check("Cast", [reals], reals != 0, to=np.bool_)

# A float outside the integer's range saturates, and NaN gives 0.
wild = np.array([-1e30, -2.9, 2.9, 2.0**31, np.inf, np.nan], np.float32)
suite.check("Cast", [wild], np.int32([-2**31, -2, 2, 2**31 - 1, 2**31 - 1, 0]), to=np.int32)
suite.check("Cast", [wild], np.uint8([0, 0, 2, 255, 255, 0]), to=np.uint8)

suite.run()
