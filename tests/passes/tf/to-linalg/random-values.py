# RUN: %python %s
"""Stateful random ops move on whenever they run, and with seeds give TensorFlow's numbers."""

import numpy as np

from random_reference import Philox
from tf_suite import TFSuite, constant, runtime
from value_suite import lower

SEEDS = {"seed": 87654321, "seed2": -3}
start = Philox(87654321, (2**64 - 3) << 64)
DRAW = """%shape = "tf.Const"() <{value = dense<50> : tensor<1xi32>}> : () -> tensor<1xi32>
  %draw = "tf.RandomUniform"(%shape) <{SEEDS}> : (tensor<1xi32>) -> tensor<50xf32>"""


def control_flow(seeds):
    """Private functions, and an entry point that sums a draw for each odd number below %n."""
    return f"""
func.func private @draw() -> tensor<50xf32> {{
  {DRAW.replace("SEEDS", seeds)}
  return %draw : tensor<50xf32>
}}""", """(%n: tensor<i32>, %x: tensor<50xf32>) -> tensor<50xf32> {
  %one = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %zero = "tf.ZerosLike"(%one) : (tensor<i32>) -> tensor<i32>
  %end:2 = "tf.WhileRegion"(%zero, %x) <{is_stateless = false}> ({
  ^bb0(%i: tensor<i32>, %sum: tensor<50xf32>):
    %go = "tf.Less"(%i, %n) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %sum: tensor<50xf32>):
    %bit = "tf.BitwiseAnd"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %odd = "tf.Cast"(%bit) : (tensor<i32>) -> tensor<i1>
    %next = "tf.IfRegion"(%odd) <{is_stateless = false}> ({
      %draw = func.call @draw() : () -> tensor<50xf32>
      %more = "tf.AddV2"(%sum, %draw) : (tensor<50xf32>, tensor<50xf32>) -> tensor<50xf32>
      "tf.Yield"(%more) : (tensor<50xf32>) -> ()
    }, {
      "tf.Yield"(%sum) : (tensor<50xf32>) -> ()
    }) : (tensor<i1>) -> tensor<50xf32>
    %j = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%j, %next) : (tensor<i32>, tensor<50xf32>) -> ()
  }) : (tensor<i32>, tensor<50xf32>) -> (tensor<i32>, tensor<50xf32>)
  return %end#1 : tensor<50xf32>
}"""


shared, summing = control_flow("seed = 87654321, seed2 = -3")
suite = TFSuite("cse,lower-to-linalg", shared)
zeros = np.zeros(50, np.float32)
draws = [start.skip(256 * 50 * i).uniform([50], np.float32) for i in range(4)]
suite.function(summing).gives([np.int32(6), zeros], sum(draws[:3])) \
    .gives([np.int32(1), zeros], zeros).gives([np.int32(2), zeros], draws[3])

# Each op has its own state, although all have the same seeds.
for name, sample in ("RandomUniform", Philox.uniform), ("RandomStandardNormal", Philox.normal), \
        ("TruncatedNormal", Philox.truncated):
    suite.node(name, [runtime([0, 0])], [zeros], **SEEDS) \
        .gives(np.int32([3, 3]), sample(start, [3, 3], np.float32)) \
        .gives(np.int32([1, 5]), sample(start.skip(256 * 9), [1, 5], np.float32))
logits, x = np.float32([[0, 1, 2], [3, 1, 2]]), np.arange(11)
integers = suite.node("RandomUniformInt", [constant([5]), constant(-9), constant(9)],
                      [np.int32([])], **SEEDS)
categories = suite.node("Multinomial", [runtime(logits, np.float32), constant(5)], [x], **SEEDS)
shuffled = suite.node("RandomShuffle", [runtime(x, np.int64)], [x], **SEEDS)
for call in range(3):
    integers.gives([], start.skip(call * 256 * 5).integers([5], -9, 9, np.int32))
    categories.gives(logits, start.skip(call * 256 * 32).categories(logits, 5))
    shuffled.gives(x, start.skip(call * 3).shuffled(x))

suite.run()

# A tf.random.Generator, whose counter carries in the second call.
suite = TFSuite(shared="""
"tf_saved_model.global_tensor"() <{is_mutable, sym_name = "state", type = tensor<3xi64>,
    value = dense<[-600, 5, 77]> : tensor<3xi64>}> : () -> ()""")
suite.function("""(%alg: tensor<i32>, %n: tensor<ui64>,
    %v: tensor<!tf_type.resource<tensor<3xi64>>> {tf_saved_model.bound_input = @state})
    -> tensor<3xi64> {
  %0 = "tf.RngReadAndSkip"(%v, %alg, %n)
      : (tensor<!tf_type.resource<tensor<3xi64>>>, tensor<i32>, tensor<ui64>) -> tensor<3xi64>
  return %0 : tensor<3xi64>
}""").gives([np.int32(1), np.uint64(2)], np.int64([-600, 5, 77])) \
    .gives([np.int32(3), np.uint64(1)], np.int64([-88, 5, 77])) \
    .gives([np.int32(1), np.uint64(0)], np.int64([168, 6, 77])) \
    .aborts([np.int32(2), np.uint64(1)], "tf.Assert")
suite.run()

# Without seeds, no two draws are alike, and a new instance repeats them.
shared, summing = control_flow("seed = 0, seed2 = 0")
draw = DRAW.replace("SEEDS", "")
text = lower(f"""{shared}
func.func @sum{summing}
func.func @twins() -> (tensor<50xf32>, tensor<50xf32>) {{
  {draw}
  %twin = "tf.RandomUniform"(%shape) : (tensor<1xi32>) -> tensor<50xf32>
  return %draw, %twin : tensor<50xf32>, tensor<50xf32>
}}""", "cse,lower-to-linalg")
one, other = suite.build(text), suite.build(text)
draws = np.array([*one.call("twins"), *one.call("twins")])
assert len(np.unique(draws)) == 200 and 0 <= draws.min() and draws.max() < 1
np.testing.assert_allclose(other.call("sum", np.int32(8), zeros)[0], draws.sum(0), 1e-6)
[total] = other.call("sum", np.int32(2400), zeros)
assert abs(total.mean() - 600) < 5 and 7 < total.std() < 13
