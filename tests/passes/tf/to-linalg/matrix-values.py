# RUN: %python %s
import numpy as np

from operator_suite import Input
from tf_suite import TFSuite

suite = TFSuite()
rng = np.random.default_rng(0)


def normal(*shape):
    return rng.standard_normal(shape).astype(np.float32)


x, y = normal(2, 3), normal(3, 4)
suite.check("MatMul", [x, y], x @ y, grad_a=False, grad_b=True)
suite.check("MatMul", [x.T.copy(), y.T.copy()], x @ y, transpose_a=True, transpose_b=True)
suite.check("MatMul", [normal(2, 0), normal(0, 3)], np.zeros((2, 3), np.float32))
suite.check("MatMul", [x * 1j, y + 1j], (x * 1j) @ (y + 1j), forms=["static"])
suite.node("MatMul", [Input(x, "dynamic"), Input(y, "dynamic")], [x]).aborts(
    [x, x], "cannot multiply the shapes"
)

# In f16 this sum would stop growing at 2048.
ones = np.ones((1, 4096), np.float16)
suite.check("MatMul", [ones, ones], np.float16([[4096]]), forms=["static"], transpose_b=True)

for first, second in [((2, 1), (3,)), ((), (2, 2)), ((2,), (2,))]:
    x, y = normal(*first, 2, 3), normal(*second, 4, 3)
    suite.check("BatchMatMulV2", [x, y], x @ y.swapaxes(-1, -2), adj_y=True)
x, y = np.int8([[[100, -100, 7]]]), np.uint8([[200], [3], [255]])
suite.check("BatchMatMulV3", [x, y], x.astype(np.int32) @ y)

for equation, *shapes in [
    ("abc,cde->abde", (2, 3, 4), (4, 2, 3)),
    ("aecd,abcd->acbe", (2, 3, 2, 4), (2, 5, 2, 4)),
    ("...ij,...jk->...ki", (2, 1, 2, 3), (4, 3, 2)),
    ("i...i->...", (3, 2, 3)),
    ("ij,k->k", (2, 3), (4,)),
]:
    operands = [normal(*shape) for shape in shapes]
    suite.check("Einsum", operands, np.einsum(equation, *operands), equation=equation)

# The gradient of a trace or a diagonal repeats a subscript in its result.
suite.check("Einsum", [np.float32([np.inf, 2])], np.float32([[np.inf, 0], [0, 2]]),
            equation="i->ii")
x, y = normal(2, 3, 4), normal(4, 2)
diagonals = np.einsum("bij,jk,il,im->bikml", x, y, np.eye(3), np.eye(3))
suite.check("Einsum", [x, y], np.float32(diagonals), equation="...ij,jk->...ikii")

signal = np.float32(np.random.default_rng(0).uniform(-1, 1, (2, 3, 5)))
half = np.complex64(np.fft.rfft2(signal, [4, 4]))
suite.check("RFFT2D", [signal, np.int32([4, 4])], half, ["constant"])
suite.check("IRFFT", [half, np.int32([5])], np.float32(np.fft.irfft(half, 5)), ["static"])
suite.check("FFT", [half], np.complex64(np.fft.fft(half)), ["dynamic"])
suite.check("IFFT3D", [half], np.complex64(np.fft.ifftn(half)), ["static"])

p, q = np.float32([[[1, 2, 3], [0, -1, 5]], [[4, 0, 1], [2, 2, -3]]])
z = np.complex64(p + 1j * q)
suite.check("Cross", [p, q], np.cross(p, q))
suite.check("BatchMatMulV2", [z, z], z.conj().T @ z, adj_x=True)
suite.check("ConjugateTranspose", [z, np.int32([1, 0])], z.conj().T, ["constant"])
suite.run()
