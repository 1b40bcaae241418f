# RUN: %python %s
import numpy as np

from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
rng = np.random.default_rng(0)
x = np.float32([[-1, 0, 0.25], [np.nan, np.inf, 2]])
for limits in [], [0.0], [-1.0, 0.0, 0.0, 0.5, 2.0]:
    expected = np.int32(np.searchsorted(limits, x, "right"))
    suite.check("Bucketize", [x], expected, boundaries=limits)
suite.check("Bucketize", [np.int64([-1, 0, 1])], np.int32([0, 1, 2]), boundaries=[-0.5, 1.0])

values = np.int32([[-1, 0, 2, 3, 5, 9]] * 2)
for size in 0, 7, 8:
    rows = np.sort(rng.integers(0, 6, (2, size), np.int32))
    for op, side in ("LowerBound", "left"), ("UpperBound", "right"):
        expected = np.int32([np.searchsorted(row, values[0], side) for row in rows])
        suite.check(op, [rows, values], expected, ["dynamic"])

numbers, weights = np.int32([[1, 1, 3], [0, 7, 1]]), np.float32([[1, 2, 4], [8, 16, 32]])
none, four = np.float32([]), runtime(4)
suite.check("Bincount", [numbers, four, weights], np.float32([8, 35, 0, 4]))
suite.check("DenseBincount", [numbers[0], constant(3), none], np.float32([0, 2, 0]))
suite.check("Bincount", [numbers, four, none], np.float32([1, 3, 0, 1]), ["dynamic"])
suite.check("DenseBincount", [numbers, four, weights], np.float32([[0, 3, 0, 4], [8, 32, 0, 0]]))
suite.check("DenseBincount", [numbers, four, none], np.float32([[0, 1, 0, 1], [1, 1, 0, 0]]),
            binary_output=True)
suite.node("Bincount", [runtime([1]), four, constant([])], [numbers]).aborts(
    [np.int32([-1]), np.int32(4)], "is negative")
suite.check("HistogramFixedWidth", [weights, np.float32([2, 14]), constant(3)], np.int32([3, 1, 2]),
            ["static", "constant"])

scores = np.float32([[1, 3, 3, 4], [1, 3, 3, 4], [9, 1, np.nan, 0], [1, 2, 3, 4]])
suite.check("InTopKV2", [scores, np.int32([2, 0, 0, 4]), runtime(2)], np.bool_([1, 0, 0, 0]))
suite.check("ListDiff", [np.int32([4, 2, 6, 2, 4]), np.int32([2, 7])],
            [np.int32([4, 6, 4]), np.int32([0, 2, 4])])
suite.run()
