# RUN: %python %s
import numpy as np

from operator_suite import Input
from tf_suite import TFSuite

suite = TFSuite()
rng = np.random.default_rng(0)


def normal(*shape):
    return rng.standard_normal(shape)


def log_softmax(x):
    shifted = x - x.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def gradient(function, x, dy):
    """Exact to rounding: a tiny imaginary step leaves the derivative in the imaginary part."""
    steps = np.eye(x.size).reshape(-1, *x.shape) * 1e-30j
    slopes = [(function(x + step) * dy).sum().imag * 1e30 for step in steps]
    return np.reshape(slopes, x.shape)


logits = normal(3, 4) + [[0], [1000], [-1000]]
logs = log_softmax(logits)
suite.check("Softmax", [logits], np.exp(logs))
suite.check("LogSoftmax", [logits], logs)
suite.check("Softmax", [np.zeros(4096, np.float16)], np.full(4096, 2**-12, np.float16), ["static"])
suite.check("L2Loss", [logs], (logs**2).sum() / 2)

for labels in (rng.random((3, 4)), rng.random((1, 4))):
    outputs = [-(labels * logs).sum(1), np.exp(logs) - labels]
    suite.check("SoftmaxCrossEntropyWithLogits", [logits, labels], outputs)

logits = logits + [0, -np.inf, 0, 0]
logs, labels = log_softmax(logits), np.int32([3, 0, 2])
outputs = [-logs[range(3), labels], np.exp(logs) - np.eye(4)[labels]]
sparse = "SparseSoftmaxCrossEntropyWithLogits"
suite.check(sparse, [logits, labels], outputs)
checked = suite.node(sparse, [Input(logits, "static"), Input(labels, "static")], outputs)
checked.aborts([logits, labels + 1], "out of range").aborts([logits, labels - 1], "out of range")


def local_response(x):
    sums = np.stack([(x[..., max(c - 1, 0):c + 2] ** 2).sum(-1) for c in range(4)], -1)
    return x / (2 + 0.5 * sums) ** 0.75


x, dy = normal(2, 1, 3, 4), normal(2, 1, 3, 4)
rule = dict(depth_radius=1, bias=2.0, alpha=0.5, beta=0.75)
suite.check("LRN", [x], local_response(x), **rule)
suite.check("LRNGrad", [dy, x, local_response(x)], gradient(local_response, x, dy), **rule)


def batch_norm(data_format, is_training, factor):
    axes, shape = ((0, 1, 2), (-1,)) if data_format == "NHWC" else ((0, 2, 3), (-1, 1, 1))
    x, dy = normal(2, 3, 2, 3), normal(2, 3, 2, 3)
    scale, offset, mean, variance = rng.random((4, 3))

    def moments(x):
        if not is_training:
            return mean, variance
        return x.mean(axes), ((x - x.mean(axes, keepdims=True)) ** 2).mean(axes)

    def forward(x, scale=scale):
        m, v, s, o = (vector.reshape(shape) for vector in (*moments(x), scale, offset))
        return (x - m) / np.sqrt(v + 0.125) * s + o

    used, running = moments(x), [mean, variance]
    if is_training:
        unbiased = [used[0], used[1] * 12 / 11]
        running = [new * factor + old * (1 - factor) for new, old in zip(unbiased, running)]
    old = [normal(0)] * 2 if is_training and factor == 1 else [mean, variance]
    attributes = dict(
        forms=["static", "dynamic"], data_format=data_format, is_training=is_training, epsilon=0.125
    )
    saved, reserve = np.multiply(used, is_training), np.float64(0)
    inputs, outputs = [x, scale, offset, *old], [forward(x), *running, *saved, reserve]
    suite.check("FusedBatchNormV3", inputs, outputs, exponential_avg_factor=factor, **attributes)
    of_scale = gradient(lambda s: forward(x, s), scale, dy)
    outputs = [gradient(forward, x, dy), of_scale, dy.sum(axes), normal(0), normal(0)]
    suite.check("FusedBatchNormGradV3", [dy, x, scale, *used, reserve], outputs, **attributes)


batch_norm("NHWC", True, 1.0)
batch_norm("NCHW", True, 0.25)
batch_norm("NHWC", False, 1.0)

suite.run()
