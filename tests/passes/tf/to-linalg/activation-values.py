# RUN: %python %s
"""Each gradient op is compared with the numerical derivative of its function."""

import numpy as np

from tf_suite import TFSuite

suite = TFSuite()
DYNAMIC = ["dynamic"]
x = np.float64([-7, -1.5, -0.25, 0.5, 2, 8])
dy = np.float64([1, -2, 3, 0.5, -1, 4])


def elu(v, alpha=1.0):
    return np.where(v < 0, alpha * np.expm1(v), v)


def check_gradient(operator, function, at, order, **attributes):
    slope = (function(at + 1e-6) - function(at - 1e-6)) / 2e-6
    inputs = [np.float32({"x": at, "y": function(at), "d": dy}[name]) for name in order]
    suite.check(operator + "Grad", inputs, np.float32(dy * slope), DYNAMIC, **attributes)


for operator, function, order, attributes in [
    ("Elu", elu, "dy", {}),
    ("LeakyRelu", lambda v: np.where(v < 0, 0.3 * v, v), "dx", {"alpha": 0.3}),
    ("Relu", lambda v: np.maximum(v, 0), "dx", {}),
    ("Relu6", lambda v: np.clip(v, 0, 6), "dx", {}),
    ("Selu", lambda v: 1.05070098 * elu(v, 1.67326324), "dy", {}),
    ("Sigmoid", lambda v: 1 / (1 + np.exp(-v)), "yd", {}),
    ("Softplus", lambda v: np.logaddexp(v, 0), "dx", {}),
    ("Softsign", lambda v: v / (1 + abs(v)), "dx", {}),
    ("Tanh", np.tanh, "yd", {}),
]:
    suite.check(operator, [np.float32(x)], np.float32(function(x)), DYNAMIC, **attributes)
    check_gradient(operator, function, x, order, **attributes)
check_gradient("Sqrt", np.sqrt, abs(x), "yd")
check_gradient("Rsqrt", lambda v: v**-0.5, abs(x), "yd")
check_gradient("Reciprocal", np.reciprocal, x, "yd")

# These three give no gradient for none, however steep they are. The others multiply all the same.
wild, zeros = np.float32([0, np.inf, -np.inf, np.nan, 3e38]), np.float32([0, -0.0, 0, 0, 0])
for operator in "SqrtGrad", "RsqrtGrad", "ReciprocalGrad", "InvGrad":
    suite.check(operator, [wild, zeros], zeros)
for operator in "TanhGrad", "SigmoidGrad":
    suite.check(operator, [wild[1:4], zeros[1:4]], np.full(3, np.nan, np.float32))
for operator in "ReluGrad", "Relu6Grad":
    suite.check(operator, [wild, zeros], np.float32([0, np.nan, np.nan, np.nan, 0]))

huge = np.float32([-200, 200])
suite.check("Softplus", [huge], np.float32([0, 200]))
suite.check("Sigmoid", [huge], np.float32([0, 1]))

image = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
suite.check("BiasAdd", [image, image[0, 0]], image + image[0, 0], data_format="NHWC")
suite.check("BiasAdd", [image, image[0, :, 1]], image + image[0, :, 1:2], data_format="NCHW")
suite.check("BiasAddGrad", [image], image.sum((0, 1)), data_format="NHWC")
suite.check("BiasAddGrad", [image], image.sum((0, 2)), data_format="NCHW")
suite.run()
