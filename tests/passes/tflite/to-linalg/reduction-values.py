# RUN: %python %s
"""Reductions, softmax, norms, matrix products and the Fourier transform."""

import numpy as np

from tflite_suite import TFLiteSuite, constant, runtime

suite = TFLiteSuite()
ONE = ["dynamic"]
random = np.random.default_rng(0)


def sample(*shape):
    return random.normal(size=shape).astype(np.float32)


x = sample(2, 3, 4)
for name, function, source in [
    ("mean", np.mean, x),
    ("reduce_all", np.all, x > -1),
    ("reduce_any", np.any, x > 1),
    ("reduce_max", np.max, x),
    ("reduce_min", np.min, x),
    ("reduce_prod", np.prod, x),
    ("sum", np.sum, x),
]:
    result = function(source, (0, 2))
    suite.check(name, [source, constant([0, -1, 2])], result, ONE, keep_dims=False)
suite.check("sum", [x, runtime([1])], x.sum(1, keepdims=True), ONE, keep_dims=True)
suite.check("sum", [x, constant([])], x, ONE, keep_dims=False)
large = np.int32([[2**31 - 1, 2**31 - 3], [-3, -4]])
suite.check("mean", [large, constant(1)], np.int32([2**31 - 2, -3]), keep_dims=False)
ties = np.rint(x)
suite.check("arg_max", [ties, constant(-1)], ties.argmax(-1))
suite.check("arg_min", [ties, constant([1])], np.int32(ties.argmin(1)), ONE)

for beta in 1.0, -0.5:
    powers = np.exp(beta * x)
    suite.check("softmax", [x], powers / powers.sum(-1, keepdims=True), ONE, beta=beta)
suite.check("log_softmax", [x], x - np.log(np.exp(x).sum(-1, keepdims=True)), ONE)
rows = np.float32([[3, -4], [0, 0], [3e-7, 4e-7]])
suite.check("l2_normalization", [rows], np.float32([[0.6, -0.8], [0, 0], [0.3, 0.4]]))
near = np.stack([(x[..., max(c - 1, 0):c + 2] ** 2).sum(-1) for c in range(4)], -1)
response = dict(radius=1, bias=2.0, alpha=0.5, beta=0.75)
damped = x / (2 + 0.5 * near) ** 0.75
suite.check("local_response_normalization", [x[None]], damped[None], ONE, **response)

weights, bias = sample(5, 4), sample(5)
dense = x @ weights.T
suite.check("fully_connected", [x, weights, None], dense, keep_num_dims=True)
suite.check(
    "fully_connected",
    [x.reshape(2, 12), weights, bias],
    np.maximum(dense + bias, 0).reshape(6, 5),
    fused_activation_function="RELU",
    keep_num_dims=False,
    weights_format="DEFAULT",
)
suite.check("batch_matmul", [x, weights], dense, adj_x=False, adj_y=True)
other = sample(4, 1, 3, 2)
suite.check("batch_matmul", [x, other], x.swapaxes(1, 2) @ other, ONE, adj_x=True, adj_y=False)
small = np.int8([[-128, 127], [100, -90]])
suite.check("batch_matmul", [small, small], np.int32(small) @ np.int32(small))

for lengths in (2, 8), (4, 2), (1, 4):
    spectrum = np.complex64(np.fft.rfft2(x, lengths))
    suite.check("rfft2d", [x, constant(lengths)], spectrum, ["static", "dynamic"])
suite.check("rfft2d", [x, runtime(lengths)], spectrum, ONE)
for name, function in ("complex_abs", np.abs), ("imag", np.imag), ("real", np.real):
    suite.check(name, [spectrum], function(spectrum), ONE)
suite.run()
