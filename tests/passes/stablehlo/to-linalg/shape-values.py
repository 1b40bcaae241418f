# RUN: %python %s
"""Ops that move elements, in their static and dynamic-shape forms, against numpy."""

import numpy as np

from operator_suite import constant, runtime
from stablehlo_suite import StablehloSuite

suite = StablehloSuite()
FIXED = ("static", "constant")
x = np.arange(1, 25, dtype=np.float32).reshape(2, 3, 4)
m = np.arange(1, 13, dtype=np.uint8).reshape(3, 4)

for given, dimensions, expected in (
    (m[0, 0], [], np.full((5, 7), m[0, 0])),
    (m, [1, 2], np.broadcast_to(m, (2, 3, 4))),
    (m, [2, 0], np.broadcast_to(m.T[:, None], (4, 2, 3))),
    (m[:, :1], [0, 1], np.broadcast_to(m[:, :1, None], (3, 5, 2))),
    (m[:1], [0, 1], m[:0]),
):
    suite.check("broadcast_in_dim", [given], expected, FIXED, broadcast_dimensions=dimensions)
    suite.check("dynamic_broadcast_in_dim", [given, runtime(expected.shape, np.int32)], expected,
                broadcast_dimensions=dimensions)
suite.check("broadcast", [m], np.broadcast_to(m, (2, 3, 4)), broadcast_sizes=[2])
suite.check("reshape", [x], x.reshape(4, 6), FIXED)
for shape in (constant([4, 6]), runtime([4, 6])):
    suite.check("dynamic_reshape", [x, shape], x.reshape(4, 6))
suite.check("transpose", [x], x.transpose(2, 0, 1), permutation=[2, 0, 1])
suite.check("reverse", [x], x[::-1, :, ::-1], dimensions=[2, 0])
suite.check("concatenate", [m, m[:, :0], m[:, :1]], np.hstack([m, m[:, :1]]), dimension=1)
suite.check("get_dimension_size", [x], np.int32(3), dimension=1)
for dtype in (np.uint8, np.float16, np.complex64):
    for shape in ((2, 3), (5, 9)):
        suite.check("iota", [], np.indices(shape)[1].astype(dtype), ("static",), iota_dimension=1)
suite.check("dynamic_iota", [np.int32([3, 2])], np.indices((3, 2))[0], FIXED, iota_dimension=0)

for starts, limits, strides in (([0, 1, 1], [2, 3, 4], [1, 1, 2]), ([2, 0, 0], [2, 3, 4], [1] * 3)):
    part = x[tuple(map(slice, starts, limits, strides))]
    suite.check("slice", [x], part, start_indices=starts, limit_indices=limits, strides=strides)
    suite.check("real_dynamic_slice", [x, *map(runtime, (starts, limits, strides))], part)

for starts, (row, column) in (
    (np.int32([1, 2]), (1, 2)),
    (np.int8([-3, 100]), (0, 2)),
    (np.uint8([200, 1]), (1, 1)),
    (np.uint64([2**64 - 1, 0]), (1, 0)),
):
    window = np.s_[row:row + 2, column:column + 2]
    updated = m.copy()
    updated[window] = 99
    for given in (constant, runtime):
        indices = [given(start, starts.dtype) for start in starts]
        suite.check("dynamic_slice", [m, *indices], m[window], static_results=True,
                    slice_sizes=[2, 2])
        suite.check("dynamic_update_slice", [m, updated[window], *indices], updated)
suite.check("dynamic_update_slice", [m, m + 1, runtime(1), runtime(1)], m + 1)

spaced = np.zeros((5 + 3, 10 + 2), np.uint8)
spaced[2:7:2, 0:10:3] = m
for lows, highs, expected in (([2, 0], [1, 2], spaced), ([-1, -4], [1, -1], spaced[3:, 4:9])):
    suite.check("pad", [m, np.uint8(0)], expected, edge_padding_low=lows, edge_padding_high=highs,
                interior_padding=[1, 2])
    suite.check("dynamic_pad", [m, np.uint8(0), *map(runtime, (lows, highs, [1, 2]))], expected)

suite.function("""(%x: tensor<?xf32>, %i: tensor<i32>) -> tensor<3xf32> {
  %y = stablehlo.dynamic_slice %x, %i, sizes = [3] : (tensor<?xf32>, tensor<i32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}""").aborts([x[0, 0, :2], np.int32(0)], "does not fit")
suite.function("""(%shape: tensor<2xi32>) -> tensor<?x2xi32> {
  %y = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<2xi32>) -> tensor<?x2xi32>
  return %y : tensor<?x2xi32>
}""").gives(np.int32([2, 2]), np.int32([[0, 0], [1, 1]])).aborts(np.int32([2, 3]), "is not that of")
suite.run()
