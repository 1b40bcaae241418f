# RUN: %python %s 0 24
"""Random graphs of convolutions give numpy's values, whatever layouts and places they get.

The arguments are the first seed and the number of functions.
"""

import sys

from random_images import RandomImages
from value_suite import ObjectSuite

first, count = map(int, sys.argv[1:])
suite = ObjectSuite()
for seed in range(first, first + count):
    graph = RandomImages(seed, length=7)
    suite.function(graph.text).gives(graph.inputs, graph.output)
suite.run()
