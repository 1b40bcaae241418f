# RUN: %python %s
"""Gathers, scatters, running totals and top-k, against numpy."""

import numpy as np

from onnx_suite import Input, OnnxSuite, constant, runtime

suite = OnnxSuite()
x = np.random.default_rng(0).permutation(24).astype(np.float32).reshape(2, 3, 4)
pairs = np.int64([[-1, 0], [2, -3]])
places = np.int32([[[3, -1, 0]], [[1, 1, -4]]])
dynamic = Input(x, "dynamic")

suite.check("Gather", [x, pairs], x[:, pairs], axis=-2)
suite.check("Gather", [x > 9, np.int32(-1)], x[-1] > 9)
suite.check("GatherElements", [x, places], np.take_along_axis(x[:, :1], places, 2), axis=2)
suite.check("GatherND", [x, runtime(pairs)], x[[0, 1], pairs[:, 0], pairs[:, 1]], batch_dims=1)
function = suite.node("Gather", [dynamic, runtime(0)], [x[0]])
for index in (-3, 2, np.iinfo(np.int64).min):
    function.aborts([x, np.int64(index)], "is out of range for size")
function = suite.node("GatherElements", [dynamic, Input(places, "dynamic")], [x], axis=2)
function.aborts([x[:1], places], "does not fit into")

# A size that is gathered from a shape stays known, or Squeeze could not tell the rank.
suite.function("""(%x: tensor<?x3xf32>) -> !T {
  %one = "onnx.Constant"() <{value = dense<1> : tensor<1xi64>}> : () -> tensor<1xi64>
  %0 = "onnx.Shape"(%x) : (tensor<?x3xf32>) -> !T
  %1 = "onnx.Gather"(%0, %one) : (!T, tensor<1xi64>) -> !T
  %2 = "onnx.ConstantOfShape"(%1) : (!T) -> !T
  %3 = "onnx.Squeeze"(%2) : (!T) -> !T
  return %3 : !T
}""".replace("!T", "tensor<*x!onnx.unknown>")).gives(x[0].T, np.zeros(3, np.float32))

updates = np.float32([[[5, 20, -1]], [[2, 30, 7]]])
targets = (np.arange(2)[:, None, None], 0, places)
for name, combine in (("add", np.add), ("mul", np.multiply), ("min", np.minimum),
                      ("max", np.maximum)):
    expected = x.copy()
    combine.at(expected, targets, updates)
    suite.check("ScatterElements", [x, places, updates], expected, axis=-1, reduction=name)
suite.check("Scatter", [np.int32([1, 2, 3]), np.int64([2]), np.int32([9])], np.int32([1, 2, 9]),
            opset=9)
expected = x.copy()
expected[[-1, 0], [0, 2]] = -x[0, :2]
suite.check("ScatterND", [x, runtime([[-1, 0], [0, 2]]), -x[0, :2]], expected)

for mode, starts, rows in (("linear", [1, 0], [[1, 2], [0, 1]]),
                           ("circular", [2, 4], [[2, 0], [1, 2]])):
    expected = x.copy()
    expected[[[0], [1]], rows] = -x[:, :2]
    suite.check("TensorScatter", [x, -x[:, :2], np.int64(starts)], expected, mode=mode)
suite.node("TensorScatter", [dynamic, dynamic, runtime([0, 0])], [x]).aborts(
    [x, x[:, :2], np.int64([0, 2])], "is out of range for size")

labels = [np.float32([1, -1, 3]), np.float32([3]), np.int32([4, 9])]
suite.check("OneHot", labels, np.int32([[4, 4, 4], [9, 4, 4], [4, 9, 4]]), axis=0)
suite.check("OneHot", labels, np.int32([[4, 9, 4], [4, 4, 4], [4, 4, 4]]), opset=9)
suite.check("OneHot", [np.uint64([2**64 - 1]), *labels[1:]], np.int32([[4, 4, 4]]))

order = np.argsort(x, 1)
suite.check("TopK", [x, np.int64([2])], [np.sort(x, 1)[:, :2], order[:, :2]], axis=1, largest=0)
suite.check("TopK", [np.uint8([3, 200, 3])], [np.uint8([200, 3]), np.int64([1, 0])], opset=9, k=2)
# Few of many, along the first axis. NaN is the greatest.
many = np.float32(np.arange(120).reshape(60, 2) * 7 % 11)
many[[5, 40], 0] = many[3:, 1] = np.nan
for largest, keys in (0, many), (1, -np.nan_to_num(many, nan=99)):
    order = np.argsort(keys, 0, kind="stable")[:5]
    best = [np.take_along_axis(many, order, 0), order]
    suite.check("TopK", [many, np.int64([5])], best, axis=0, largest=largest)
suite.check("CumSum", [x, np.int64([1])], np.cumsum(x, 1) - x, exclusive=1)
suite.check("CumProd", [np.int32([2, 3, 4]), constant(-1)], np.int32([24, 12, 4]), reverse=1)

suite.check("NonZero", [x % 5], np.int64(np.nonzero(x % 5)))
suite.check("NonZero", [x * 0], np.zeros((3, 0), np.int64))
suite.check("Compress", [x, np.bool_([0, 1])], x[:, 1:2], axis=-2)
suite.check("Compress", [x, np.bool_([1, 0, 0, 0, 1])], x.ravel()[[0, 4]])
suite.check("Unique", [x % 7], np.unique(x % 7, True, True, True))

# Box 1 covers 60% of its union with box 0, and a third of that with box 2.
corners = np.float32([[[0, 0, 1, 4], [1, 5, 0, 1], [0, 3, 1, 7], [5, 5, 6, 6]]])
centers = np.concatenate([corners[..., :2] + corners[..., 2:],
                          2 * abs(corners[..., :2] - corners[..., 2:])], 2) / 2
scores = np.float32([[[9, 8, 7, 1], [2, 9, 2, 2]]])
for boxes, centered in ((corners, 0), (centers, 1)):
    suite.check("NonMaxSuppression", [boxes, scores, np.int64([2]), np.float32([0.3])],
                np.int64([[0, 0, 0], [0, 0, 2], [0, 1, 1], [0, 1, 3]]), center_point_box=centered)
suite.check("NonMaxSuppression", [corners, scores, np.int64(9), np.float32(0.7), np.float32(7)],
            np.int64([[0, 0, 0], [0, 0, 1], [0, 1, 1]]))
# Without a threshold, any score is chosen.
extreme = np.float32([[[-np.inf, 0, np.nan, -5]]])
suite.check("NonMaxSuppression", [corners, extreme, np.int64(2**62), np.float32(0.7)],
            np.int64([[0, 0, 2], [0, 0, 1], [0, 0, 3], [0, 0, 0]]))

slices = np.float32([[[2, 1], [0, 5], [2, 1], [2, 0]], [[3, 3], [9, 9], [3, 3], [3, 3]]])
suite.check("Unique", [slices], np.unique(slices, True, True, True, axis=1), axis=-2)
suite.check("Unique", [slices], [slices[:, [0, 1, 3]], [0, 1, 3], [0, 1, 0, 2], [2, 1, 1]],
            ["dynamic"], axis=1, sorted=0)
suite.run()
