# RUN: %python %s
"""Gathers, scatters, segments, running totals and top-k, against numpy."""

import itertools

import numpy as np

from operator_suite import Input
from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
random = np.random.default_rng(0)
x = random.permutation(24).astype(np.float32).reshape(2, 3, 4)
rows = x.reshape(6, 4)
pairs = np.int32([[1, 0], [2, 2]])


def dynamic(array):
    return Input(array, "dynamic")


suite.check("Gather", [rows, pairs], rows[pairs], validate_indices=True)
suite.check("GatherV2", [x, pairs, constant(-2)], x[:, pairs])
suite.check("GatherV2", [x, np.int64(3), constant(2)], x[..., 3])
suite.check("GatherV2", [x[:0], pairs[:0], constant(0)], x[pairs[:0]])
batched = np.stack([x[i][:, pairs[i]] for i in range(2)])
suite.check("GatherV2", [x, pairs, constant(2)], batched, batch_dims=-1)
suite.check("GatherNd", [x, runtime([[1, 2], [0, 1]])], x[[1, 0], [2, 1]])
suite.check("GatherNd", [x, constant([1, 2, 3])], x[1, 2, 3])
suite.check("GatherNd", [x, constant([[], []])], np.stack([x, x]))
lenient = suite.node("GatherNd", [dynamic(rows), runtime([[0]] * 3)], [rows],
                     bad_indices_policy="IGNORE")
lenient.gives([rows, np.int32([[6], [1], [-1]])], rows[[0, 1, 0]] * np.float32([[0], [1], [0]]))
lenient.gives([rows[:0], np.int32([[0]] * 3)], np.zeros((3, 4), np.float32))

strict = suite.node("GatherV2", [dynamic(rows), dynamic(np.int64([0])), constant(0)], [rows])
for index in (-1, 6, 2**62):
    strict.aborts([rows, np.int64([0, index])], "is out of range for size")
strict.aborts([rows[:0], np.int64([0])], "is out of range for size")

where, updates = np.int32([[4], [1], [4]]), rows[:3] - 5
for name, function in (("Add", np.add), ("Sub", np.subtract), ("Min", np.minimum),
                       ("Max", np.maximum)):
    expected = rows.copy()
    function.at(expected, where[:, 0], updates)
    suite.check(f"TensorScatter{name}", [rows, runtime(where), updates], expected)
expected = rows.copy()
expected[[1, 4]] = updates[1:]
suite.check("TensorScatterUpdate", [rows, runtime(where), updates], expected)
suite.check("TensorScatterUpdate", [rows, runtime([1, 6, 4, -1]), updates[[1, 0, 2, 0]]], expected,
            bad_indices_policy="IGNORE")
strict = suite.node("TensorScatterAdd", [dynamic(rows), runtime(where), dynamic(updates)], [rows])
strict.aborts([rows[:4], where, updates], "is out of range for size")
strict.aborts([rows, where, updates[:2]], "expected the shape")
suite.check("ScatterNd", [constant([[0, 1], [1, 0], [0, 1]]), np.int32([1, 2, 4]),
                          constant([2, 2])], np.int32([[0, 5], [2, 0]]))

ids, limit = np.int32([[2, 0, -1], [2, 2, 0]]), np.finfo(np.float32).max
for name, function, empty in (("Sum", np.add, 0), ("Prod", np.multiply, 1),
                              ("Max", np.maximum, -limit), ("Min", np.minimum, limit)):
    expected = np.full((4, 4), empty, np.float32)
    function.at(expected, ids[ids >= 0], x[ids >= 0])
    suite.check(f"UnsortedSegment{name}", [x, ids, np.int32(4)], expected)
suite.node("UnsortedSegmentSum", [dynamic(x), runtime(ids), runtime(2)], [rows]).aborts(
    [x, ids, np.int32(2)], "is out of range for size")

suite.check("DynamicStitch", [np.int32([0, 1, 2]), np.int32(1), rows[:3], rows[5]], rows[[0, 5, 2]])
suite.check("InvertPermutation", [np.int32([2, 0, 3, 1])], np.int32([1, 3, 0, 2]))
suite.node("InvertPermutation", [runtime([0, 0])], [ids[0]]).aborts(np.int32([1, 1]), "repeats")
hot = np.where(ids[:, None] == np.arange(2)[:, None], 5, -1).astype(np.float32)
suite.check("OneHot", [ids, np.int32(2), np.float32(5), np.float32(-1)], hot, axis=1)
suite.check("UniqueWithCounts", [np.float32([7, 2, 7, 0, 2, 7])],
            [np.float32([7, 2, 0]), np.int32([0, 1, 0, 2, 1, 0]), np.int32([3, 2, 1])])
suite.check("Unique", [ids[0, :0]], [ids[0, :0]] * 2)
suite.check("Where", [x > 19], np.argwhere(x > 19))

for exclusive, reverse in itertools.product((False, True), repeat=2):
    order = slice(None, None, -1 if reverse else 1)
    sums = np.cumsum(x[:, order], 1)[:, order] - x * exclusive
    suite.check("Cumsum", [x, np.int32(-2)], sums, exclusive=exclusive, reverse=reverse)
suite.check("Cumprod", [np.int64([2, 3, 4]), constant(0)], np.int64([1, 2, 6]), exclusive=True)
ones = np.ones(3000, np.float16)
suite.check("Cumsum", [ones, constant(0)], np.arange(1, 3001).astype(np.float16), ("static",))

suite.check("TopKV2", [np.float32([1, np.nan, 3, 3]), np.int32(3)],
            [np.float32([np.nan, 3, 3]), np.int32([1, 2, 3])])
top = suite.node("TopKV2", [dynamic(ids), runtime(0)], [ids, ids], sorted=True)
for size in [*range(19), 64, 65, 1000]:
    values = random.integers(-5, 5, (2, size), np.int32)
    order = np.argsort(-values, kind="stable")[:, : size - size // 4]
    top.gives([values, np.int32(order.shape[1])],
              [np.take_along_axis(values, order, 1), order.astype(np.int32)])
top.aborts([ids, np.int32(4)], "k is out of range")

logs = np.float32([-np.inf, -np.inf, 1, 100, 99])
suite.check("CumulativeLogsumexp", [logs, constant(0)], np.logaddexp.accumulate(logs))
suite.check("UnravelIndex", [np.int32([0, 7, 23]), runtime([2, 3, 4])],
            np.int32(np.unravel_index([0, 7, 23], (2, 3, 4))))
pairs = np.int32([[1, 2], [0, 0], [1, 2]])
suite.check("UniqueV2", [pairs, constant([0])], [pairs[:2], np.int32([0, 1, 0])], ["dynamic"])
suite.run()
