# RUN: %python %s
"""Padding, cropping, tiling and masking, against numpy."""

import itertools

import numpy as np

from onnx_suite import Input, OnnxSuite, constant, runtime

suite = OnnxSuite()
x = np.arange(1, 25, dtype=np.float32).reshape(2, 3, 4)
line = np.arange(1, 5, dtype=np.int32)

suite.check("Pad", [x], np.pad(x, [[0, 1], [0, 0], [2, 0]], constant_values=1.5), opset=10,
            pads=[0, 0, 2, 1, 0, 0], value=1.5)
suite.check("Pad", [line > 2, constant([1, -1])], np.bool_([0, 0, 0, 1]))
suite.check("Pad", [line, constant([-5, 3]), np.int32(7)], np.int32([7, 7]))
for given in (constant, runtime):
    for mode in ("constant", "edge", "reflect", "wrap"):
        suite.check("Pad", [x, given([5, 0, -1, 1]), None, given([-1, 0])],
                    np.pad(x[..., :3], [[0, 1], [0, 0], [5, 0]], mode), mode=mode)
    suite.check("CenterCropPad", [x, given([1, 6])], np.pad(x[..., 1:2], [[0, 0], [1, 2], [0, 0]]),
                axes=[-1, 1])
    suite.check("Tile", [x, given([1, 2, 3])], np.tile(x, (1, 2, 3)))
    suite.check("Trilu", [x, given(-1)], np.tril(x, -1), upper=0)
    suite.check("Trilu", [x, given(2)], np.triu(x, 2))
suite.check("Trilu", [x > 3], np.triu(x > 3))
expected = np.stack([x[::-1, 0], x[:, 1], x[:, 2]], 1)
suite.check("ReverseSequence", [x, np.int64([2, 1, 0])], expected)

inputs = [Input(line, "dynamic"), runtime([0, 0])]
for mode in ("constant", "edge", "reflect", "wrap"):
    function = suite.node("Pad", inputs, [line], mode=mode)
    for size, low, high in itertools.product((1, 4), range(-3, 4), range(-3, 4)):
        kept = line[max(-low, 0):max(size + min(high, 0), 0)]
        if kept.size:
            function.gives([line[:size], np.int64([low, high])],
                           np.pad(kept, (max(low, 0), max(high, 0)), mode))
    function.aborts([line, np.int64([-3, -2])], "leaves a negative size")
    function.aborts([line, np.int64([2**63 - 1] * 2)], "out of range")
    if mode != "constant":
        function.aborts([line[:0], np.int64([1, 0])], "no elements to pad with")
function = suite.node("Tile", [inputs[0], runtime([0])], [line])
function.aborts([line, np.int64([-1])], "a repeat count is out of range")
function.aborts([line, np.int64([2**62])], "a repeat count is out of range")

suite.run()
