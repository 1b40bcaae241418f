# RUN: %python %s
import numpy as np

from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
ints = np.int32

suite.check("IdentityN", [x, ints(3)], [x, ints(3)])
suite.check("StopGradient", [x], x)
suite.check("Shape", [x], np.int64([2, 3, 4]))
suite.check("ShapeN", [x, x[0]], [ints([2, 3, 4]), ints([3, 4])])
suite.check("Size", [x], ints(24))
suite.check("Rank", [x], ints(3))
suite.check("ZerosLike", [x], 0 * x)
suite.check("OnesLike", [x > 3], x > -1)
suite.check("Fill", [runtime([2, 3]), np.float32(7)], np.full((2, 3), 7, np.float32))
suite.check("Empty", [runtime([2])], np.float32([0, 0]), init=True)
suite.check("Range", [ints(7), ints(0), ints(-3)], ints([7, 4, 1]))
suite.check("Range", list(np.float32([0, 0.3, 0.1])), np.float32([0, 0.1, 0.2]))
# In f16, 0.9 over 0.1 rounds to 9. In f32 it would be a little more.
suite.check("Range", list(np.float16([0, 0.9, 0.1])), np.float16(np.arange(9) / 10))
suite.node("Range", [runtime(0)] * 3, [ints([])]).aborts(list(ints([3, 0, 1])), "leads away")

suite.check("Reshape", [x, constant([4, -1])], x.reshape(4, 6))
empty = np.zeros((0, 3), np.float32)
for sizes in constant, runtime:
    suite.check("Reshape", [empty, sizes([0, -1])], empty)
suite.check("Reshape", [x, runtime([-1, 8])], x.reshape(3, 8))
suite.check("ExpandDims", [x, constant(-1)], x[..., None])
suite.check("Squeeze", [x[:1, :, :1]], x[0, :, :1], squeeze_dims=[0])
suite.check("Squeeze", [x[:1, :, :1]], x[0, :, 0], ["static"], squeeze_dims=[])
suite.check("Transpose", [x, constant([2, 0, 1])], x.transpose(2, 0, 1))
suite.check("BroadcastTo", [x[0, :1], runtime([2, 3, 4])], np.broadcast_to(x[0, :1], x.shape))
suite.check("ConcatV2", [x, x[:, :1], constant(-2)], np.concatenate([x, x[:, :1]], 1))
suite.check("Concat", [constant(0), x, -x], np.concatenate([x, -x]))
suite.check("Pack", [x, -x], np.stack([x, -x], -1), axis=-1)
suite.check("Pack", [ints(1), ints(2)], ints([1, 2]))
suite.check("Unpack", [x], [x[:, 0], x[:, 1], x[:, 2]], axis=1)
suite.check("Split", [constant(-1), x], np.split(x, 2, -1))
suite.check("SplitV", [x, runtime([1, -1, 0]), constant(2)], np.split(x, [1, 4], 2))
uneven = suite.node("SplitV", [runtime(x, np.float32), runtime([1, 1]), constant(2)], [x, x])
uneven.aborts([x, ints([1, 1])], "do not split axis 2")

SHAPES = ["static", "constant"]
suite.check("BroadcastArgs", [ints([2, 1, 4]), ints([3, 1])], ints([2, 3, 4]), SHAPES)
for first, second, *axes in [
    ([2, 1, 4], [3, 1], [1], [0, 2]),
    ([1, 4], [4], [0], [0]),
    ([1, 4], [1, 4], [], []),
    ([5, 1, 1], [], [1, 2], [0, 1, 2]),
]:
    suite.check("BroadcastGradientArgs", [ints(first), ints(second)], [*map(ints, axes)], SHAPES)
suite.check(
    "ConcatOffset", [constant(1), ints([2, 3]), ints([2, 5])], [ints([0, 0]), ints([0, 3])], SHAPES
)

for count in 1, 4:
    suite.check("LinSpace", list(np.float32([2, -1])) + [np.int32(count)],
                np.linspace(2, -1, count, dtype=np.float32))
suite.run()
