# RUN: %python %s
"""The operators that compute shapes or move elements, against numpy."""

import itertools

import numpy as np

from onnx_suite import Input, OnnxSuite, constant, runtime

suite = OnnxSuite()
x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
one = np.float32(5)
END = np.iinfo(np.int64).max

suite.check("Identity", [x.astype(np.uint8)], x.astype(np.uint8))
suite.check("Shape", [x], np.array([2, 3, 4]))
suite.check("Shape", [x], np.array([3, 4]), start=-2, end=9)
suite.check("Shape", [x], np.zeros(0, np.int64), start=2, end=1)
suite.check("Size", [x], np.int64(24))
suite.check("Transpose", [x], x.T)
suite.check("Transpose", [x], x.transpose(1, 2, 0), perm=[1, 2, 0])
suite.check("Concat", [x, x[:, :0], -x[:, :1]], np.concatenate([x, -x[:, :1]], 1), axis=-2)
suite.check("Concat", [x, x[:0]], x, axis=0)
suite.check("Concat", [constant([1]), np.array([2, 3])], np.array([1, 2, 3]), axis=0)
suite.check("Squeeze", [x[:1, :, :1]], x[0, :, 0], ("static",))
suite.check("Unsqueeze", [x], x[None], opset=11, axes=[0])
suite.check("Slice", [x], x[1:, :2], opset=9, starts=[1, 0], ends=[5, -1])

for bounds, dtype in (((1, 8, 3), np.int64), ((5, -1, -2), np.int32), ((3, 1, 1), np.int16),
                      ((0.5, 2, 0.4), np.float32)):
    suite.check("Range", list(map(dtype, bounds)), np.arange(*bounds).astype(dtype))
# The distance is rounded to f32, and its quotient is not.
suite.check("Range", list(np.float32([0, 0.3, 0.1])), np.float32([0, 0.1, 0.2, 0.3]))
suite.check("Range", list(np.float32([-0.1, 0.1, 0.2])), np.float32([-0.1]))
suite.check("Range", list(np.float32([-1e-9, 1, 0.5])), np.float32([0, 0.5]))
suite.node("Range", [runtime(0, np.float32)] * 3, [np.float32([])]).aborts(
    list(np.float32([0, np.nan, 1])), "the length is too large or not a number")

for given in (constant, runtime):
    ONCE = ("static",)
    suite.check("ConstantOfShape", [given([5, 8])], np.zeros((5, 8), np.float32), ONCE)
    suite.check("ConstantOfShape", [given([])], np.uint8(200), ONCE, value=np.uint8([200]))
    suite.check("Expand", [x[0, :, :1], given([2, 1, 5])], np.broadcast_to(x[0, :, :1], (2, 3, 5)))
    suite.check("Unsqueeze", [x, given([-1, 1])], x[:, None, :, :, None])
    suite.check("Squeeze", [x[:1, :, :1], given([2, 0])], x[0, :, 0])
    for shape in ([24], [4, -1], [1, 2, 1, 6, 2, 1], [4, 3, 2]):
        suite.check("Reshape", [x, given(shape)], x.reshape(shape))
    suite.check("Reshape", [x, given([0, -1])], x.reshape(2, 12))
    suite.check("Reshape", [x, given([0, 0, 2, 2])], x.reshape(2, 3, 2, 2))
    suite.check("Reshape", [x[:0], given([0, 7, 4])], x[:0].reshape(0, 7, 4), allowzero=1)
    suite.check("Reshape", [one, given([1, 1])], one.reshape(1, 1))
    suite.check("Reshape", [one.reshape(1, 1), given([])], one)
    for start, end, step in ((1, END, 1), (-3, 3, 2), (END, -END, -1), (2, 0, -2), (4, 9, 1)):
        lists = [given([value]) for value in (start, end, -1, step)]
        suite.check("Slice", [x, *lists], x[..., start:end:step])
    suite.check("Slice", [x, given([1, 1]), given([2, 3]), None, given([1, 2])], x[1:2, 1:3:2])

line = np.arange(4, dtype=np.int32)
function = suite.node("Slice", [Input(line, "dynamic"), *[runtime([0])] * 4], [line])
for size, start, end, step in itertools.product((0, 1, 4), range(-6, 7), range(-6, 7), (-3, -1, 2)):
    # Unlike numpy, ONNX clamps a backward slice's start to the first element.
    expected = line[:size][max(start, -size):end:step]
    function.gives([line[:size], *np.array([[start], [end], [0], [step]])], expected)

dynamic = Input(x, "dynamic")
function = suite.node("Reshape", [dynamic, runtime([0, 0])], [x[0]])
function.aborts([x, np.array([5, -1])], "cannot reshape")
function.aborts([x, np.array([-1, -1])], "is not a valid shape")
suite.node("Concat", [dynamic, dynamic], [x], axis=0).aborts([x, x[:, :1]], "expected the shape")
suite.node("Squeeze", [dynamic, constant([0])], [x[0]]).aborts(x, "expected the shape")
suite.node("ConstantOfShape", [runtime([0])], [x[0, 0]]).aborts(np.array([-1]), "negative size")

suite.run()
