# RUN: %python %s
"""Draws have the right distributions, differ between calls, and repeat in a new instance."""
import numpy as np

from onnx_suite import Input, OnnxSuite, constant, runtime
from value_suite import lower

suite = OnnxSuite()
COUNT = 20000
ones = np.ones((2, COUNT // 2), np.float32)
chances = np.float32([[0.1, 0, 0.6, 0.3], [0, 0, 0, 1]])
with np.errstate(divide="ignore"):
    logits = np.log(chances) + 500
given = Input(ones, "dynamic")
functions = {
    "uniform": suite.node("RandomUniform", [], [ones], shape=[2, COUNT // 2], low=2.0, high=5.0),
    "half": suite.node("RandomUniformLike", [given], [np.float16(ones)], dtype=10),
    "normal": suite.node("RandomNormalLike", [given], [ones], mean=1.0, scale=2.0),
    "seeded": suite.node("RandomNormalLike", [given], [ones], mean=1.0, scale=2.0, seed=3.0),
    "double": suite.node("RandomNormal", [], [np.float64(ones)], shape=[2, COUNT // 2], dtype=11),
    "coin": suite.node("Bernoulli", [given], [ones]),
    "dice": suite.node("Multinomial", [Input(logits, "dynamic")], [np.int32(ones)],
                       sample_size=COUNT),
    "dropout": suite.node("Dropout", [given, constant(0.2, np.float32), runtime(1, bool)],
                          [ones, ones > 0]),
    "loop": suite.function("""(%n: tensor<i64>, %c: tensor<i1>) -> tensor<?x?xf32> {
      %all = "onnx.Loop"(%n, %c) ({
      ^bb0(%i: tensor<i64>, %go: tensor<i1>):
        %0 = "onnx.RandomUniform"() {shape = [50]} : () -> tensor<50xf32>
        "onnx.Yield"(%go, %0) : (tensor<i1>, tensor<50xf32>) -> ()
      }) : (tensor<i64>, tensor<i1>) -> tensor<?x?xf32>
      return %all : tensor<?x?xf32>
    }"""),
}
text = lower("".join(function.text for function in functions.values()))
module = suite.build(text)


def draw(name, *inputs, instance=module):
    return instance.call(functions[name].name, *inputs)


def assert_near(actual, expected, tolerance):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def assert_unrelated(x, y):
    assert_near(np.corrcoef(x.ravel(), y.ravel())[0, 1], 0, 0.04)


[first], [second] = draw("normal", ones), draw("normal", ones)
assert_unrelated(first, second)
assert_unrelated(first[:, 1:], first[:, :-1])
assert_unrelated(first[0], first[1])
np.testing.assert_array_equal(draw("normal", ones, instance=suite.build(text))[0], first)
assert_unrelated(draw("seeded", ones, instance=suite.build(text))[0], first)
for z in (first - 1) / 2, draw("double")[0]:
    assert_near([z.mean(), z.std(), (abs(z) < 1).mean()], [0, 1, 0.683], 0.025)

for u in (draw("uniform")[0] - 2) / 3, np.float32(draw("half", ones)[0]):
    assert 0 <= u.min() and u.max() < 1
    assert_near(np.histogram(u, 10, (0, 1))[0] / COUNT, 0.1, 0.01)

for chance in 0, 0.3, 1:
    assert_near(draw("coin", ones * chance)[0].mean(), chance, 0.015 * (0 < chance < 1))
shares = np.array([np.bincount(row, minlength=4) for row in draw("dice", logits)[0]]) / COUNT
assert_near(shares, chances, 0.015)
assert not shares[chances == 0].any()

y, mask = draw("dropout", ones, np.array(True))
assert_near(mask.mean(), 0.8, 0.015)
assert_near(y, mask / 0.8, 1e-6)
assert all(result.min() == result.max() == 1 for result in draw("dropout", ones, np.array(False)))

assert len(np.unique(draw("loop", np.array(7), np.array(True))[0], axis=0)) == 7
