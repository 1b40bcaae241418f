# RUN: %python %s 0 150
"""Random slices, pads, reshapes and packs give numpy's values.

The arguments are the first seed and the number of functions.
"""

import sys

from random_shapes import RandomShapes
from value_suite import ObjectSuite

first, count = map(int, sys.argv[1:])
suite = ObjectSuite()
for seed in range(first, first + count):
    chain = RandomShapes(seed)
    suite.function(chain.text).gives(chain.inputs, chain.output)
suite.run()
