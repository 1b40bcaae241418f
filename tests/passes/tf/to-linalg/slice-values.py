# RUN: %python %s
"""Slices, padding and the ops that rearrange elements, against numpy."""

import itertools

import numpy as np

from operator_suite import Input
from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
x = np.arange(1, 25, dtype=np.float32).reshape(2, 3, 4)
line = np.arange(1, 5, dtype=np.int32)


def encode(subscript):
    """The begins, ends, strides and masks that TensorFlow makes of a subscript."""
    entries = []
    masks = dict.fromkeys(("begin", "end", "ellipsis", "new_axis", "shrink_axis"), 0)
    for i, entry in enumerate(subscript):
        if isinstance(entry, slice):
            entries.append((entry.start or 0, entry.stop or 0, entry.step or 1))
            masks["begin"] |= (entry.start is None) << i
            masks["end"] |= (entry.stop is None) << i
        elif isinstance(entry, int):
            entries.append((entry, entry + 1, 1))
            masks["shrink_axis"] |= 1 << i
        else:
            entries.append((0, 0, 1))
            masks["new_axis" if entry is None else "ellipsis"] |= 1 << i
    return list(zip(*entries)), {f"{name}_mask": mask for name, mask in masks.items()}


for subscript in (np.s_[-1,], np.s_[:, 1:, ::2], np.s_[None, ..., ::-1, None], np.s_[1, 2, 3],
                  np.s_[:, 5:, 0], np.s_[..., 2:0:-1, -3]):
    lists, masks = encode(subscript)
    changed, gradient = x.copy(), np.zeros_like(x)
    changed[subscript], gradient[subscript] = 7, x[subscript]
    for given, forms in ((constant, ("static", "dynamic", "constant")), (runtime, ("dynamic",))):
        bounds = list(map(given, lists))
        suite.check("StridedSlice", [x, *bounds], x[subscript], forms, **masks)
        suite.check("TensorStridedSliceUpdate", [x, *bounds, np.float32(7)], changed, forms,
                    **masks)
        suite.check("StridedSliceGrad", [given(x.shape), *bounds, x[subscript]], gradient, forms,
                    **masks)

inputs = [Input(line, "dynamic"), *[runtime([0])] * 3]
function = suite.node("StridedSlice", inputs, [line])
for size, begin, end, stride in itertools.product((0, 1, 4), range(-6, 7), range(-6, 7), (-3, 2)):
    function.gives([line[:size], *np.int32([[begin], [end], [stride]])],
                   line[:size][begin:end:stride])
function.aborts([line, *np.int32([[0], [1], [0]])], "a stride must not be 0")
function = suite.node("StridedSlice", inputs, [line[0]], shrink_axis_mask=1)
function.aborts([line, *np.int32([[4], [5], [1]])], "is out of range")
function = suite.node("Slice", inputs[:3], [line])
for begin, size in ((-1, 1), (2, 3), (5, -1), (0, -2)):
    function.aborts([line, *np.int32([[begin], [size]])], "is out of range")

amounts = [[0, 0], [2, 1], [0, 3]]
images = np.arange(48, dtype=np.int32).reshape(2, 2, 6, 2)
deep = images.reshape(2, 1, 2, 3, 2, 2).transpose(0, 1, 3, 2, 4, 5).reshape(2, 1, 3, 8)
padded = np.pad(images, [[0, 0], [1, 1], [0, 3], [0, 0]])
batched = padded.reshape(2, 2, 2, 3, 3, 2).transpose(2, 4, 0, 1, 3, 5).reshape(12, 2, 3, 2)
for given in (constant, runtime):
    suite.check("Slice", [x, given([1, 0, 1]), given([1, -1, 2])], x[1:, :, 1:3])
    suite.check("Pad", [x, given(amounts)], np.pad(x, amounts))
    suite.check("PadV2", [line[:0], given([[1, 1]]), np.int32(9)], np.int32([9, 9]))
    for mode in ("reflect", "symmetric"):
        suite.check("MirrorPad", [x, given(amounts)], np.pad(x, amounts, mode), mode=mode.upper())
    suite.check("Tile", [x[:1], given([3, 1, 2])], np.tile(x[:1], (3, 1, 2)))
    suite.check("Tile", [line, given([0])], line[:0])
    suite.check("ReverseV2", [x, given([-1, 0])], x[::-1, :, ::-1])
    suite.check("Reverse", [x, given([False, True, False], bool)], x[:, ::-1])
    suite.check("Roll", [x, given([1, -6, 1]), given([1, -1, 1])], np.roll(x, (2, -6), (1, 2)))
    suite.check("MatrixBandPart", [x, given(1), given(-1)], np.triu(x, -1))
    suite.check("MatrixBandPart", [x, given(-1), given(0)], np.tril(x))
    blocks = [given([2, 3]), given([[1, 1], [0, 3]])]
    suite.check("SpaceToBatchND", [images, *blocks], batched)
    suite.check("BatchToSpaceND", [batched, *blocks], images)

for data_format, order in (("NHWC", (0, 1, 2, 3)), ("NCHW", (0, 3, 1, 2))):
    pair = images.transpose(order), deep.transpose(order)
    suite.check("SpaceToDepth", [pair[0]], pair[1], block_size=2, data_format=data_format)
    suite.check("DepthToSpace", [pair[1]], pair[0], block_size=2, data_format=data_format)

expected = np.stack([x[0][:, [2, 1, 0, 3]], x[1]])
suite.check("ReverseSequence", [x, np.int64([3, 0])], expected, seq_dim=2)
suite.node("ReverseSequence", [Input(x, "static"), runtime([0, 0])], [x], seq_dim=2).aborts(
    [x, np.int32([5, 0])], "out of range")
function = suite.node("MirrorPad", [inputs[0], runtime([[0, 0]])], [line], mode="REFLECT")
function.aborts([line, np.int32([[4, 0]])], "wider than what it mirrors")
function.aborts([line, np.int32([[0, -1]])], "an amount is negative")

powers = np.float32([1, 2, 4, 8, 16, 32])
for mode, sums in ("REFLECT", [4, 42, 17]), ("SYMMETRIC", [6, 9, 48]):
    suite.check("MirrorPadGrad", [powers, constant([[2, 1]])], np.float32(sums), mode=mode)
suite.check("XlaDynamicSlice", [powers, runtime([5]), constant([2])], powers[4:])
suite.check("XlaDynamicUpdateSlice", [powers, powers[4:], runtime([-1])],
            powers[[4, 5, 2, 3, 4, 5]])
square, margins = powers[:4].reshape(1, 2, 2, 1), constant([[0, 0], [0, 0]])
suite.check("SpaceToBatch", [square, margins], square.reshape(4, 1, 1, 1), block_size=2)
suite.check("BatchToSpace", [square.reshape(4, 1, 1, 1), margins], square, block_size=2)
suite.run()
