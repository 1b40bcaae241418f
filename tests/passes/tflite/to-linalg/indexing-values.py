# RUN: %python %s
"""Gathers, scatters, segments and orderings."""

import numpy as np

from tflite_suite import TFLiteSuite, constant, runtime

suite = TFLiteSuite()
ONE = ["dynamic"]
x = np.float32([[3, -1, 4, 1], [5, 9, -2, 9], [6, 5, 3, 5]])
ids = np.int32([2, 0, 2])

suite.check("gather", [x, ids], x[:, ids], axis=-1, batch_dims=0)
suite.check("gather", [x, ids[:, None]], x[range(3), ids][:, None], ONE, axis=1, batch_dims=-1)
suite.check("gather_nd", [x, runtime([[2, 1], [0, 3]], np.int64)], np.float32([5, 1]), ONE)
suite.check("embedding_lookup", [ids, x], x[ids])
suite.node("embedding_lookup", [runtime(ids), constant(x, np.float32)], [x]).aborts(
    [np.int32([0, -1, 1])], "out of range"
)
hot = np.float32([[0, 5, 0], [0, 0, 0]])
suite.check("one_hot", [ids, constant(2), np.float32(5), np.float32(0)], hot, ONE, axis=0)

sums = np.stack([x[1], x[1] * 0, x[0] + x[2]])
suite.check("scatter_nd", [runtime(ids[:, None]), x, runtime([3, 4])], sums)
# A list is one tuple.
suite.check("scatter_nd", [runtime([0, 1]), np.float32(5), runtime([2, 3])], hot, ONE)
suite.check("sparse_to_dense", [runtime([[0, 1]]), runtime([2, 3]), x[1, :1], hot[0, 0]], hot)
suite.check("sparse_to_dense", [ids[:2], runtime([4]), ids[0], np.int32(7)], np.int32([2, 7, 2, 7]))
updated = x.copy()
updated[:2, 1:] = hot
suite.check("dynamic_update_slice", [x, hot, runtime([-1, 3])], updated)
suite.check("matrix_diag", [x], np.stack([np.diag(row) for row in x]))
for matrix in x, x.T.copy():
    replaced = matrix.copy()
    np.fill_diagonal(replaced, [7, 8, 0])
    suite.check("matrix_set_diag", [matrix, np.float32([7, 8, 0])], replaced, ONE)

suite.check("segment_sum", [x, np.int32([0, 0, 1])], np.stack([x[0] + x[1], x[2]]))
largest = np.finfo(np.float32).max
for name, combine, empty in [
    ("max", np.maximum, -largest),
    ("min", np.minimum, largest),
    ("prod", np.multiply, 1),
    ("sum", np.add, 0),
]:
    totals = np.stack([x[1], np.full(4, empty, np.float32), combine(x[0], x[2])])
    suite.check(f"unsorted_segment_{name}", [x, ids, runtime(3)], totals, ONE)

suite.check("cumsum", [x, constant(-1)], x.cumsum(-1), ONE, exclusive=False, reverse=False)
after = x[::-1].cumsum(0)[::-1] - x
suite.check("cumsum", [x, constant(0)], after, ONE, exclusive=True, reverse=True)
order = np.argsort(-x, kind="stable")[:, :3]
suite.check("topk_v2", [x, runtime(3)], [np.take_along_axis(x, order, 1), np.int32(order)], ONE)
suite.check("unique", [x[2]], [np.float32([6, 5, 3]), np.int32([0, 1, 2, 1])], ONE)
suite.check("where", [x > 4], np.argwhere(x > 4), ONE)
suite.run()
