# RUN: %python %s
"""Input values that would wrap a size or trap a division fail a check instead."""

import numpy as np

from onnx_suite import OnnxSuite, runtime
from tf_suite import TFSuite

LEAST, MOST = -(2**63), 2**63 - 1
x = np.arange(12, dtype=np.float32)

onnx = OnnxSuite()
ranges = onnx.node("Range", [runtime(0)] * 3, [np.int64([])])
for start, limit, step in (0, LEAST, -1), (LEAST, MOST, 1), (MOST, -2, -1), (-1, MOST, 2**62):
    ranges.aborts(list(np.int64([start, limit, step])), "is too long")
# Here the distance wraps, but there is nothing to count.
ranges.gives(list(np.int64([MOST, LEAST, 1])), np.int64([]))
ranges.gives(list(np.int64([LEAST, MOST, -1])), np.int64([]))
ranges.gives(list(np.int64([MOST, 0, -(2**62)])), np.int64([MOST, 2**62 - 1]))

# The products wrap to 12, and to 0, which would divide the count.
reshape = onnx.node("Reshape", [runtime(x, x.dtype), runtime([0] * 3)], [x.reshape(1, 3, 4)])
for shape in [1, 2**62 + 3, 4], [2**32, 2**32, -1]:
    reshape.aborts([x, np.int64(shape)], "are too large")
reshape.gives([x, np.int64([1, -1, 4])], x.reshape(1, 3, 4))

# The sum wraps to 12.
onnx.node("Split", [runtime(x, x.dtype), runtime([0] * 3)], [x] * 3).aborts(
    [x, np.int64([MOST, MOST, 14])], "do not split"
)

columns = x.reshape(1, 4, 3)
onnx.node(
    "Col2Im", [runtime(columns, x.dtype), runtime([0, 0]), runtime([0, 0])], [columns[None]]
).aborts([columns, np.int64([2, 4]), np.int64([2**32, 2**32])], "are too large")
onnx.run()

tf = TFSuite()
ints = np.int32([7, 0, -(2**31)])
divisors = np.int32([0, 0, -1])
operands = [runtime(ints, np.int32), runtime(divisors, np.int32)]
tf.node("DivNoNan", operands, [ints]).gives([ints, divisors], np.int32([0, 0, -(2**31)]))
tf.node("Xdivy", operands, [ints]).aborts([ints, divisors], "divided by zero").gives(
    [ints, np.int32([2, 0, -1])], np.int32([3, 0, -(2**31)])
)

image = x.reshape(1, 3, 4, 1)
none = np.zeros((2, 2), np.int64)
for name in "SpaceToBatchND", "BatchToSpaceND":
    tf.node(name, [runtime(image, x.dtype), runtime([0, 0]), runtime(none)], [image]).aborts(
        [image, np.int64([2**32, 2**32]), none], "are too large"
    )
tf.run()
