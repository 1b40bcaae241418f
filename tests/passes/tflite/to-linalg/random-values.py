# RUN: %python %s
"""With seeds, the random ops give TFLite's numbers, call after call."""

import numpy as np

from random_reference import Philox
from tflite_suite import TFLiteSuite, constant, runtime

suite = TFLiteSuite()
start = Philox(1, 2 << 64)
floats = [np.float32([])]

# These are TFLite's own results.
suite.node("random_uniform", [constant([7])], floats, seed=1, seed2=2).gives([], np.float32(
    [0.40639675, 0.8575996, 0.05539584, 0.08587229, 0.4121536, 0.03663087, 0.65721333]
)).gives([], np.float32(
    [0.8690897, 0.04222715, 0.35364604, 0.23803174, 0.06833863, 0.4921664, 0.7013209]))
even = np.zeros((2, 5), np.float32)
suite.node("multinomial", [runtime(even, np.float32), constant(5)], [np.int64([])],
           seed=1, seed2=2) \
    .gives(even, np.int64([[1, 2, 1, 1, 4], [4, 2, 3, 3, 1]])) \
    .gives(even, np.int64([[2, 0, 0, 1, 3], [3, 2, 1, 3, 2]]))

normal = suite.node("random_standard_normal", [runtime([0, 0])], floats, seed=1, seed2=2)
for shape, skipped in ([2, 3], 0), ([0, 4], 2), ([4, 2], 2), ([1, 1], 4):
    normal.gives(np.int32(shape), start.skip(skipped).normal(shape, np.float32))
suite.run()
