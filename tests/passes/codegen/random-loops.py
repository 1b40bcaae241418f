# RUN: %python %s 0 60
"""Random loops and branches give numpy's values, leave their inputs alone, and leak nothing.

The arguments are the first seed and the number of functions.
"""

import sys

import numpy as np

from random_loops import SHAPES, SHARED, RandomLoops
from value_suite import ObjectSuite

first, count = map(int, sys.argv[1:])
suite = ObjectSuite(shared=SHARED)
for seed in range(first, first + count):
    program, numbers = RandomLoops(seed), np.random.default_rng(seed)
    function = suite.function(program.text)
    for trips in range(4):
        inputs = [numbers.integers(-99, 99, shape, np.int32) for shape in SHAPES.values()]
        function.gives([*inputs, np.int32(trips)], program.run(*inputs, trips))
suite.run()
