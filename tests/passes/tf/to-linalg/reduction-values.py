# RUN: %python %s
import numpy as np

from operator_suite import Input
from tf_suite import TFSuite, constant, runtime

suite = TFSuite()
x = np.random.default_rng(0).normal(size=(2, 3, 4)).astype(np.float32)

for operator, function, value in [
    ("Sum", np.sum, x),
    ("Mean", np.mean, x),
    ("Prod", np.prod, x),
    ("Max", np.max, x),
    ("Min", np.min, x),
    ("All", np.all, x > -1),
    ("Any", np.any, x > 1),
]:
    suite.check(operator, [value, constant([0, -1])], function(value, (0, 2)), keep_dims=False)
suite.check("Sum", [x, constant([])], x)
suite.check("Sum", [x, runtime(1)], x.sum(1))
any_axes = Input(np.int32([0, 2]), "dynamic")
suite.check("Sum", [x, any_axes], x.sum((0, 2), keepdims=True), keep_dims=True)
suite.check("Mean", [np.int32([-1, -2]), constant(0)], np.int32(-1))

# The gradient of a broadcast. The rank of the sum depends on the call.
F, S = "tensor<*xf32>", "tensor<2xi32>"
unbroadcast = suite.function(f"""(%dy: tensor<?x?xf32>, %shape: {S}) -> {F} {{
  %full = "tf.Shape"(%dy) : (tensor<?x?xf32>) -> {S}
  %axes:2 = "tf.BroadcastGradientArgs"(%shape, %full) : ({S}, {S}) -> (tensor<?xi32>, tensor<?xi32>)
  %sum = "tf.Sum"(%dy, %axes#0) <{{keep_dims = false}}> : (tensor<?x?xf32>, tensor<?xi32>) -> {F}
  %dx = "tf.Reshape"(%sum, %shape) : ({F}, {S}) -> {F}
  return %dx : {F}
}}""")
for axes in (), (0,), (1,), (0, 1):
    dx = x[0].sum(axes, keepdims=True)
    unbroadcast.gives([x[0], np.int32(dx.shape)], dx)

suite.check("ArgMax", [x, constant(-1)], x.argmax(-1))
suite.check("ArgMin", [x, runtime(1)], np.int32(x.argmin(1)))
suite.check("ArgMax", [np.float32([1, np.nan, 2]), constant(0)], np.int64(2))
suite.check("ArgMin", [np.float32([1, np.nan, 0]), constant(0)], np.int64(2))
suite.check("ArgMax", [np.int32([1, 5, 5]), constant(0)], np.int64(1))

suite.check("EuclideanNorm", [np.float32([[3, 4], [5, -12]]), constant(1)], np.float32([5, 13]))
suite.run()
