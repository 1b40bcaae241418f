# RUN: %python %s
"""The operators that onnxruntime's quantizers write."""

import numpy as np

from onnx_suite import Input, OnnxSuite

suite = OnnxSuite()
random = np.random.default_rng(2)


def check(operator, inputs, outputs, **attributes):
    suite.check(f"com.microsoft.{operator}", inputs, outputs, ("static", "dynamic"), **attributes)


def quantized(*shape, dtype=np.uint8):
    """The three inputs of an operand, and its reals."""
    limits = np.iinfo(dtype)
    stored = random.integers(limits.min, limits.max + 1, shape, dtype)
    scale, zero = np.float32(random.uniform(0.01, 0.03)), dtype(limits.min + 120)
    return [stored, scale, zero], (np.float32(stored) - np.float32(zero)) * scale


out = [np.float32(0.0173), np.uint8(101)]


def quantize(x):
    return np.uint8(np.clip(np.rint(x / out[0]) + out[1], 0, 255))


(p, x), (q, y) = quantized(2, 4, 3), quantized(2, 1, 3)
check("QLinearAdd", p + q + out, quantize(x + y))
check("QLinearMul", p + q + out, quantize(x * y))
check("QLinearSigmoid", p + out, quantize(1 / (1 + np.exp(-x))))
check("QLinearLeakyRelu", p + out, quantize(np.where(x < 0, x / 4, x)), alpha=0.25)
check("QLinearWhere", [x > 0] + p + q + out, quantize(np.where(x > 0, x, y)))
check("QLinearConcat", out + p + q, quantize(np.concatenate([x, y], 1)), axis=1)
check("QLinearGlobalAveragePool", p + out, quantize(x.mean(2, keepdims=True)))
means = (x[:, 1:] + x[:, :-1]) / 2
check("QLinearAveragePool", p + out, quantize(means), kernel_shape=[2], channels_last=1)
shares = np.exp(x) / np.exp(x).sum((1, 2), keepdims=True)
# To `check`, the keyword `opset` is the model's.
softmax = '{domain_name = "com.microsoft", function_name = "QLinearSoftmax", opset = 11}'
inputs = p + [np.float32(1 / 256)]
given = [Input(np.asarray(value), "dynamic") for value in inputs]
function = suite.one_op("onnx.Custom", given, softmax, ["tensor<?x?x?xui8>"])
function.gives(inputs, np.uint8(np.rint(shares * 256)))

(p, x), (q, w) = quantized(3, 6), quantized(6, 4, dtype=np.int8)
sums, bias = np.int32([900, -70, 0, 4000]), np.float32([1, 2, 3, 4])
y = (x @ w + np.float32(sums) * p[1] * q[1]) / 2
check("QGemm", p + q + [sums], y, alpha=0.5)
columns = [q[0].T.copy(), np.full(4, q[1]), np.full(4, q[2])]
check("QGemm", p + columns + [sums] + out, quantize(y), alpha=0.5, transB=1)
check("MatMulIntegerToFloat", [p[0], q[0], p[1], q[1], p[2], q[2], bias], x @ w + bias)
step = (x.max() - x.min()) / np.float32(255)
check("DynamicQuantizeMatMul", [x] + q + [bias], np.rint(x / step) * step @ w + bias)

# One step from a state of zeros, whose gates are input, output, forget and cell.
(q, w), (r, _) = quantized(1, 6, 8), quantized(1, 2, 8)
gates = np.split(x @ w[0], 4, 1)
y = np.tanh(np.tanh(gates[3]) / (1 + np.exp(-gates[0]))) / (1 + np.exp(-gates[1]))
parameters = [np.array([value]) for value in q[1:] + r[1:]]
check("DynamicQuantizeLSTM", [x[None], q[0], r[0], *[None] * 5, *parameters], y[None, None])


def pack(numbers, bits):
    fields = 8 // bits
    numbers = np.pad(numbers, [(0, 0), (0, -numbers.shape[1] % fields)])
    return np.uint8(sum(numbers[:, i::fields] << i * bits for i in range(fields)))


def blocks(rows, count, bits, has_zeros):
    """Bytes, scales and zero points for `count` blocks of 16 in a row, and the weights."""
    numbers = random.integers(0, 2**bits, (rows, count * 16))
    zeros = random.integers(0, 2**bits, (rows, count))
    scales = np.float32(random.uniform(0, 2.0**-bits, (rows, count)))
    steps = numbers - (zeros.repeat(16, 1) if has_zeros else 2 ** (bits - 1))
    inputs = [pack(numbers, bits), scales, pack(zeros, bits) if has_zeros else None]
    return inputs, np.float32(steps) * scales.repeat(16, 1)


# Small weights are decoded first, and so are large ones for many rows. The last block is partial.
layers = (4, 2, 5, True), (4, 2, 400, False), (2, 1, 400, True), (8, 20, 400, True)
for bits, rows, width, has_zeros in layers:
    inputs, w = blocks(width, 3, bits, has_zeros)
    x, bias = np.float32(random.uniform(-1, 1, (1, rows, 40))), np.float32(random.random(width))
    sizes = dict(K=40, N=width, bits=bits, block_size=16)
    check("MatMulNBits", [x, *inputs, None, bias], x @ w[:, :40].T + bias, **sizes)

for has_zeros in False, True:
    inputs, w = blocks(5, 3, 4, has_zeros)
    ids = np.int64([[4, 0], [-2, 1]])
    check("GatherBlockQuantized", [inputs[0], ids, *inputs[1:]], w[ids], block_size=16)
suite.run()
