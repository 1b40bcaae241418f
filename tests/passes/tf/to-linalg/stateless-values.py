# RUN: %python %s
"""The stateless random ops give TensorFlow's numbers."""

import numpy as np

from mlir_text import BFLOAT16
from random_reference import Philox
from tf_suite import TFSuite, constant, runtime
from value_suite import lower

suite = TFSuite()
seed = np.int32([-7, 2])
seeded = Philox.from_seed(seed)
# The counter carries into its high half after three blocks.
key, counter = np.uint64([2**63 + 5]), np.uint64([2**64 - 3, 9])
keyed = Philox(2**63 + 5, 10 * 2**64 - 3)
given = [runtime(key, np.uint64), runtime(counter, np.uint64), constant(3)]

# These two are TensorFlow's own results.
suite.check("StatelessRandomUniformInt",
            [runtime([4]), np.int32([1, 2]), np.int32(0), np.int32(1000)],
            np.int32([140, 849, 294, 179]))
suite.check("StatelessTruncatedNormal", [constant([3]), np.int64([1, 2])],
            np.float32([0.5441101, 0.20738031, 0.07356432]))

for name, sample in ("RandomUniform", Philox.uniform), ("RandomNormal", Philox.normal), \
        ("TruncatedNormal", Philox.truncated):
    suite.check(f"Stateless{name}", [constant([]), seed], sample(seeded, [], np.float32),
                ["static", "constant"])
    for dtype in np.float16, BFLOAT16, np.float32, np.float64:
        expected = sample(keyed, [7, 9], dtype)
        suite.check(f"Stateless{name}V2", [constant([7, 9]), *given], expected, ["static"])
    function = suite.node(f"Stateless{name}", [runtime([0, 0]), runtime(seed)], [expected])
    for shape in [0, 3], [1, 1], [5, 3], [4, 10]:
        function.gives([np.int32(shape), seed], sample(seeded, shape, np.float64))
    function.aborts([np.int32([2, -1]), seed], "negative size")

for dtype in np.int32, np.int64, np.uint32, np.uint64:
    suite.check("StatelessRandomUniformFullIntV2", [constant([3, 5]), *given],
                keyed.bits([3, 5], dtype), ["static"])
suite.check("StatelessRandomUniformFullInt", [constant([9]), np.int64(seed)],
            seeded.bits([9], np.int64))

for dtype in np.int32, np.int64:
    bounds = [runtime(0, dtype)] * 2
    function = suite.node("StatelessRandomUniformIntV2", [runtime([0]), *given, *bounds],
                          [dtype([])])
    for low, high in (-5, 12), (np.iinfo(dtype).min, np.iinfo(dtype).max):
        function.gives([np.int32([21]), key, counter, dtype(low), dtype(high)],
                       keyed.integers([21], low, high, dtype))
    function.gives([np.int32([0]), key, counter, dtype(4), dtype(4)], dtype([]))
    function.aborts([np.int32([1]), key, counter, dtype(4), dtype(4)], "is empty")

parts = [np.uint64([seeded.key]), np.uint64([0, seeded.counter >> 64])]
suite.check("StatelessRandomGetKeyCounter", [seed], parts)
suite.check("StatelessRandomGetKeyCounterAlg", [np.int64(seed)], [*parts, np.int32(1)])
suite.check("StatelessRandomGetAlg", [], np.int32(1), ["static"])
suite.node("StatelessRandomUniformV2", [constant([2]), *given[:2], runtime(0)], [np.float32([])]) \
    .gives([key, counter, np.int32(1)], keyed.uniform([2], np.float32)) \
    .aborts([key, counter, np.int32(2)], "use alg='philox'")

# A logit that is not finite is never chosen, and a row of those gives the number of classes.
logits = np.float32(np.random.default_rng(0).normal(size=(4, 11)))
logits[1, :4], logits[2, 5:7], logits[3] = -np.inf, [np.inf, np.nan], -np.inf
for count in 0, 1, 13:
    suite.check("StatelessMultinomial", [logits, np.int32(count), seed],
                seeded.categories(logits, count))
suite.check("StatelessMultinomial", [np.float16([[1, 2]]), constant(5), seed],
            np.int32(seeded.categories(np.float16([[1, 2]]), 5)))

for shape in (), (0,), (1,), (5,), (40, 2):
    x = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    suite.check("StatelessShuffle", [x, *given], keyed.shuffled(x))
suite.run()

# Normal samples keep their last bit if they are computed at compile time.
suite = TFSuite()
shape, result = constant([3000]), [np.float32([])]
early, late = (suite.node("StatelessRandomNormal", [shape, form(seed)], result)
               for form in (constant, runtime))
module = suite.build(lower(early.text + late.text))
np.testing.assert_array_equal(module.call(early.name), module.call(late.name, seed))
