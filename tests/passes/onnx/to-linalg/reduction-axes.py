# RUN: %python %s
"""Every way to give a reduction its axes."""

import itertools

import numpy as np

from onnx_suite import Input, OnnxSuite, constant, runtime

suite = OnnxSuite()
x = np.arange(24, dtype=np.int32).reshape(2, 3, 4) ** 2


def total(axes, keepdims, noop=False, of=x):
    axis = tuple({axis % of.ndim for axis in axes}) if len(axes) or noop else None
    return np.asarray(of.sum(axis, keepdims=bool(keepdims), dtype=of.dtype))


for axes, keepdims in itertools.product(([], [1], [-1, 0], [1, -2], [2, 0, 1]), (0, 1)):
    expected = total(axes, keepdims)
    suite.check("ReduceSum", [x], expected, ("static",), opset=11, axes=axes, keepdims=keepdims)
    suite.check("ReduceSum", [x, constant(axes)], expected, keepdims=keepdims)
    suite.check("ReduceSum", [x, runtime(axes)], expected, keepdims=keepdims)

suite.check("ReduceSum", [x], total([], 1))
suite.check("ReduceSum", [x, None], total([], 0), keepdims=0)
suite.check("ReduceSum", [x, constant([])], x, noop_with_empty_axes=1)
suite.check("ReduceSum", [x, constant([1])], total([1], 1), noop_with_empty_axes=1)
suite.check("ReduceMax", [x], x.max(1, keepdims=True), opset=17, axes=[1])

# One function serves any number of axes.
data, some = Input(x, "dynamic"), Input(np.array([0]), "dynamic")
for noop in (0, 1):
    function = suite.node("ReduceSum", [data, some], [x], noop_with_empty_axes=noop)
    for axes in ([], [0], [-1, 1], [2, 2, -1, 0]):
        for array in (x, x[:, :0], x[:1]):
            function.gives([array, np.array(axes, np.int64)], total(axes, 1, noop, array))
    function.aborts([x, np.array([0, 3])], "an axis is out of range for rank 3")

# Without keepdims, the declared rank says how many of them to expect.
function = suite.node("ReduceSum", [data, some], [x[0]], keepdims=0)
function.gives([x, np.array([1])], total([1], 0)).gives([x, np.array([0, -3])], total([0], 0))
function.aborts([x, np.array([0, 1])], "the axes must leave 2 dimensions")

function = suite.node("ReduceSum", [data, runtime([0])], [x])
function.aborts([x, np.array([-4])], "an axis is out of range for rank 3")
suite.node("ArgMax", [data], [x.astype(np.int64)]).aborts(x[:0], "the axis has no elements")

suite.run()
