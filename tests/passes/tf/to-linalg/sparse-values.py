# RUN: %python %s
import numpy as np

from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
x = np.float32([[1, -2], [3, -4], [5, -6], [7, -8]])
ids, indices = np.int32([0, 2, 2, 2]), np.int32([3, 1, 1, 0])
for name, function in dict(Sum=np.sum, Mean=np.mean, Max=np.max, Min=np.min, Prod=np.prod).items():
    empty = np.float32([name == "Prod"] * 2)
    expected = np.stack([x[0], empty, function(x[1:], 0)])
    suite.check(f"Segment{name}", [x, ids], expected, ["dynamic"])
suite.node("SegmentSum", [runtime([1]), runtime([0])], [ids]).aborts(
    [np.int32([1]), np.int32([-1])], "out of range")

for name, scale in dict(Sum=1, Mean=1 / 3, SqrtN=3**-0.5).items():
    matrix = np.float32([[0, 0, 0, 1], [0, 0, 0, 0], [scale, 2 * scale, 0, 0]])
    op, gradient = f"SparseSegment{name}", matrix.T @ x[:3]
    suite.check(op, [x, indices, ids], matrix @ x, ["dynamic"])
    suite.check(f"{op}Grad", [x[:3], indices, ids, runtime(4)], gradient, ["static"])
suite.check(f"{op}GradV2", [x[:3], indices, ids, runtime(4)],
            [gradient[[0, 1, 3]], np.int32([0, 1, 3])], ["dynamic"])
suite.check(f"{op}WithNumSegments", [x, indices, ids, constant(4)],
            np.vstack([matrix @ x, 0 * x[0]]))

places, values = np.int64([[0, 1], [2, 0], [2, 3]]), np.float32([2, 3, 5])
dense, shape = np.zeros((3, 4), np.float32), runtime([3, 4], np.int64)
dense[tuple(places.T)] = values
suite.check("SparseToDense", [places, shape, values, np.float32(1)], dense + (dense == 0))
suite.check("SparseTensorDenseMatMul", [places, values, shape, x], dense @ x)
suite.check("SparseTensorDenseMatMul", [places, values, shape, x[:3].T.copy()], dense.T @ x[:3],
            adjoint_a=True, adjoint_b=True)
suite.check("DynamicPartition", [x, np.int32([2, 0, 2, 2])], [x[1:2], x[:0], x[[0, 2, 3]]],
            num_partitions=3)
suite.run()
