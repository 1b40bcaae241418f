# RUN: %python %s
"""sort and top_k."""

import numpy as np

from stablehlo_suite import StablehloSuite

random = np.random.default_rng(0)
suite = StablehloSuite()


def comparator(body, count):
    arguments = ", ".join(f"%a{i}: tensor<i32>, %b{i}: tensor<i32>" for i in range(count))
    body = body.replace(";", " : (tensor<i32>, tensor<i32>) -> tensor<i1>\n")
    return f"^bb0({arguments}):\n{body}\nstablehlo.return %p : tensor<i1>"


DESCENDING = comparator("%p = stablehlo.compare GT, %a0, %b0;", 3)
BY_TWO_KEYS = comparator(
    """%less = stablehlo.compare LT, %a0, %b0;
    %same = stablehlo.compare EQ, %a0, %b0;
    %next = stablehlo.compare LT, %a1, %b1;
    %p = stablehlo.select %same, %next, %less : tensor<i1>, tensor<i1>""",
    3,
)

# The keys have many ties, and the tags show that those stay in order.
for shape, axis in [((37,), 0), ((5, 3), 0), ((2, 7, 2), -2), ((2, 0), 1), ((1,), 0)]:
    first, second = random.integers(0, 3, (2, *shape)).astype(np.int32)
    inputs = [first, second, np.arange(first.size, dtype=np.int32).reshape(shape)]
    for region, keys in [(DESCENDING, [-first]), (BY_TWO_KEYS, [second, first])]:
        order = np.lexsort(keys, axis)
        outputs = [np.take_along_axis(x, order, axis) for x in inputs]
        suite.check("sort", inputs, outputs, regions=[region], dimension=axis, is_stable=True)

x = np.uint8([[1, 200, 7, 200], [0, 0, 0, 1]])
suite.check("chlo.top_k", [x], [x[[[0], [1]], [[1, 3], [3, 0]]], np.int32([[1, 3], [3, 0]])], k=2)
suite.check("chlo.top_k", [x], [x[:, :0], np.zeros((2, 0), np.int32)], k=0)
x, order = np.float32([-0.0, 0.0, -np.nan, np.nan, 1, -np.inf]), np.int32([3, 4, 1, 0, 5, 2])
suite.check("chlo.top_k", [x], [x[order], order], k=6)

suite.run()
