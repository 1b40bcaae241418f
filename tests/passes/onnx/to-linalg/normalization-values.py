# RUN: %python %s
import numpy as np

from onnx_suite import OnnxSuite

suite = OnnxSuite()
rng = np.random.default_rng(0)
x = rng.standard_normal((2, 4, 3))
EPSILON = 0.125


def softmax(x, axes):
    return np.exp(x) / np.exp(x).sum(axes, keepdims=True)


def standardize(x, axes):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + EPSILON)


suite.check("Softmax", [x], softmax(x, 2))
suite.check("Softmax", [x], softmax(x, (1, 2)), opset=12)
suite.check("LogSoftmax", [x], np.log(softmax(x, 0)), axis=-3)
ties = np.float32([[[1, 5], [5, 5]], [[0, 0], [2, 0]]])
suite.check("Hardmax", [ties], np.float32([[[0, 1], [1, 0]], [[0, 1], [1, 0]]]), axis=1)
suite.check("Hardmax", [ties], np.float32([[[0, 1], [0, 0]], [[0, 0], [1, 0]]]), opset=11)

vectors = scale, offset, mean, variance = rng.random((4, 4))
s, o, m, v = vectors[..., None]
expected = (x - m) / np.sqrt(v + EPSILON) * s + o
suite.check("BatchNormalization", [x, *vectors], expected, epsilon=EPSILON)
running = [mean * 0.75 + x.mean((0, 2)) / 4, variance * 0.75 + x.var((0, 2)) / 4]
training = dict(epsilon=EPSILON, momentum=0.75, training_mode=1)
outputs = [standardize(x, (0, 2)) * s + o, *running]
suite.check("BatchNormalization", [x, *vectors], outputs, **training)
planes = rng.random((4, 4, 3))
expected = (x - planes[2]) / np.sqrt(planes[3] + EPSILON) * planes[0] + planes[1]
suite.check("BatchNormalization", [x, *planes], expected, opset=7, spatial=0, epsilon=EPSILON)

suite.check("InstanceNormalization", [x, scale, offset], standardize(x, 2) * s + o, epsilon=EPSILON)
grouped = standardize(x.reshape(2, 2, 6), 2).reshape(x.shape)
groups = dict(num_groups=2, epsilon=EPSILON)
suite.check("GroupNormalization", [x, scale, offset], grouped * s + o, **groups)
expected = grouped * s[[0, 0, 1, 1]] + o[[0, 0, 1, 1]]
suite.check("GroupNormalization", [x, scale[:2], offset[:2]], expected, opset=18, **groups)

statistics = x.mean((1, 2), keepdims=True), (x.var((1, 2), keepdims=True) + EPSILON) ** -0.5
outputs = [standardize(x, (1, 2)) * planes[0] + o, *map(np.float32, statistics)]
suite.check("LayerNormalization", [x, planes[0], o], outputs, axis=1, epsilon=EPSILON)
# The squares of these overflow in f16.
large = np.float16([[300, -300], [1000, 3000]])
suite.check("LayerNormalization", [large, np.float16([1, 2])], np.float16([[1, -2], [-1, 2]]))
expected = x / np.sqrt((x * x).mean(2, keepdims=True) + EPSILON) * scale[:3]
suite.check("RMSNormalization", [x, scale[:3]], expected, opset=23, epsilon=EPSILON)

expected = (x - x.mean(1, keepdims=True)) / (x.std(1, keepdims=True) + 1e-9)
suite.check("MeanVarianceNormalization", [x], expected, axes=[1])
rows = np.float32([[3, -4], [0, 0]])
suite.check("LpNormalization", [rows], rows / 5)
suite.check("LpNormalization", [rows], rows / 7, p=1)

sums = np.stack([(x[:, max(c - 1, 0):c + 3] ** 2).sum(1) for c in range(4)], 1)
suite.check("LRN", [x], x / (2 + sums / 8) ** 0.75, size=4, alpha=0.5, bias=2.0)

suite.run()
