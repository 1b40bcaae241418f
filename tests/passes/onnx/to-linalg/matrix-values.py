# RUN: %python %s
import numpy as np

from onnx_suite import Input, OnnxSuite

suite = OnnxSuite()
rng = np.random.default_rng(0)


def normal(*shape):
    return rng.standard_normal(shape).astype(np.float32)


for left, right in [((3,), (3,)), ((3,), (2, 3, 4)), ((2, 2, 3), (3,)), ((2, 1, 2, 3), (3, 3, 1))]:
    x, y = normal(*left), normal(*right)
    suite.check("MatMul", [x, y], x @ y)

x, y = normal(2, 3), normal(3, 4)
suite.check("Gemm", [x, y], x @ y)
for c in (normal(), normal(2, 1)):
    expected = np.float32(0.5 * x @ y - 2 * c)
    suite.check("Gemm", [x.T, y.T, c], expected, alpha=0.5, beta=-2.0, transA=1, transB=1)
suite.check("Gemm", [x, y, np.float32([np.nan])], x @ y, beta=0.0)
x, y = np.int64([[2**60, 1]]), np.int64([[1], [1]])
suite.check("Gemm", [x, y, y[0]], 3 * x @ y + 1, alpha=3.0)

for equation, *shapes in [
    ("ba", (2, 3)),
    ("iB, ...ia", (3, 2), (2, 3, 4)),
    ("->", ()),
    ("ij,jk,kl,li->k", (2, 3), (3, 4), (4, 2), (2, 2)),
    ("...i,i,...->...", (2, 1, 3), (3,), (4,)),
    ("bij,bjk->bik", (1, 2, 3), (4, 3, 2)),
    ("ij,jk", (2, 1), (3, 2)),
    ("ii,i,ij->ij", (1, 1), (1,), (3, 2)),
]:
    operands = [normal(*shape) for shape in shapes]
    suite.check("Einsum", operands, np.einsum(equation, *operands), equation=equation)
suite.node("Einsum", [Input(normal(2, 2), "dynamic")], [normal(2)], equation="ii->i").aborts(
    normal(1, 3), "expected the shape")

x, y = rng.integers(0, 256, (2, 3, 4), np.uint8), rng.integers(-128, 128, (4, 2), np.int8)
suite.check("MatMulInteger", [x, y], x.astype(np.int32) @ y)
x_zero, y_zero = np.uint8([1, 200, 30]), np.int8([-5, 100])
sums = (x.astype(np.int32) - x_zero[:, None]) @ (y.astype(np.int32) - y_zero)
suite.check("MatMulInteger", [x, y, x_zero, y_zero], sums)
x_scale, y_scale = np.float32([0.5, 0.125, 1]), np.float32([2**-6, 2**-8])
rounded = np.rint(sums * x_scale[:, None] * y_scale / 0.5) + 3
inputs = [x, x_scale, x_zero, y, y_scale, y_zero, np.float32(0.5), np.int8(3)]
suite.check("QLinearMatMul", inputs, rounded.clip(-128, 127).astype(np.int8))

squares = np.float32(np.random.default_rng(0).uniform(-1, 1, (2, 3, 5, 5)))
squares[0, 0, :, 1] = squares[0, 1, 0, 0] = 0
for square in squares, np.float32([[0, 2], [3, 1]]), squares[0, :, :0, :0]:
    suite.check("Det", [square], np.linalg.det(square))
suite.run()
