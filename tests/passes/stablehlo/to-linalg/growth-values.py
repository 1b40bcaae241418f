# RUN: %python %s
"""Scans, top_k and spread convolutions, which are not lowered as their definitions read."""

import itertools

import numpy as np

from mlir_text import dense
from operator_suite import constant
from stablehlo_suite import StablehloSuite, reducer

random = np.random.default_rng(0)
suite = StablehloSuite()


def check_scan(x, initial, y, region, axis=0, is_reversed=False):
    sizes, padding = [1] * x.ndim, np.zeros((x.ndim, 2), np.int64)
    sizes[axis] = x.shape[axis]
    padding[axis, int(is_reversed)] = x.shape[axis] - 1
    suite.check("reduce_window", [x, constant(initial, x.dtype)], y, ["static"],
                regions=[region], window_dimensions=sizes, padding=dense(padding))


for dtype, axis, is_reversed in itertools.product([np.float32, np.int32], [0, 1], [False, True]):
    x = random.integers(-2, 3, (7, 9)).astype(dtype)
    flip = (lambda x: np.flip(x, axis)) if is_reversed else (lambda x: x)
    for name, ufunc, initial in [("add", np.add, 0), ("multiply", np.multiply, 1),
                                 ("maximum", np.maximum, -9)]:
        y = flip(ufunc.accumulate(flip(x), axis, dtype))
        check_scan(x, initial, y, reducer(name, dtype), axis, is_reversed)

# A running total in f32 would stay at 2^24, and one in f16 at 2^11.
for dtype, first in (np.float32, 2**24), (np.complex64, 2**24), (np.float16, 2**11):
    x = np.array([first] + [1] * 999, dtype)
    exact = x.cumsum(dtype=np.result_type(dtype, float))
    check_scan(x, 0, exact.astype(dtype), reducer("add", dtype))

# The padding counts if the first value is not neutral.
x = np.int32([10, 20, 30])
check_scan(x, 1, np.int32([13, 32, 61]), reducer("add", np.int32))

# The last element that is not 0 depends on the order of the operands.
LAST = """^bb0(%a: tensor<i32>, %b: tensor<i32>):
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %p = stablehlo.compare EQ, %b, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %c = stablehlo.select %p, %a, %b : tensor<i1>, tensor<i32>
  stablehlo.return %c : tensor<i32>"""
x = np.int32([0, 4, 0, 7, 0])
check_scan(x, 0, np.int32([0, 4, 4, 7, 7]), LAST)
check_scan(x, 0, np.int32([7, 7, 7, 7, 0]), LAST, is_reversed=True)

# Ties, the least value, and rows in which every element or none enters the heap.
x = np.int32([random.integers(-5, 5, 70), random.permutation(70), range(70), range(70, 0, -1),
              [-(2**31)] * 70])
for k in 0, 1, 2, 4, 17:
    order = np.argsort(-np.int64(x), 1, kind="stable")[:, :k]
    suite.check("chlo.top_k", [x], [np.take_along_axis(x, order, 1), np.int32(order)],
                ["static", "dynamic"], k=k)

# Filters shorter than the spread, as long and longer. An infinity meets only its own taps.
for size, spread, *pads in [(1, 2, 0, 0), (2, 3, 8, -2), (3, 3, -4, 9), (3, 2, 2, 3), (3, 2, 1, 1),
                            (4, 2, 0, 0), (7, 3, 8, -2), (7, 3, -4, 9)]:
    x = np.float32(random.integers(1, 9, (1, 2, 6)))
    w = np.float32(random.integers(1, 9, (4, 1, size)))
    x[0, 0, 2] = np.inf
    image = np.zeros((1, 2, 5 * spread + 21), np.float32)
    image[..., 10:-10:spread] = x
    windows = np.lib.stride_tricks.sliding_window_view(
        image[..., 10 - pads[0]:pads[1] - 10].repeat(2, 1), size, 2)
    suite.check("convolution", [x, w], (windows * w).sum(3), ["static", "dynamic"],
                dimension_numbers="#stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>",
                lhs_dilation=[spread], padding=dense(np.int64([pads])), feature_group_count=2,
                batch_group_count=1)

suite.run()
