# RUN: %python %s
import numpy as np

from tf_suite import TFSuite

suite = TFSuite()
# With two bits, the range from -0.4 to 1.1 moves to the steps -0.5, 0, 0.5 and 1.
x, rounded = np.float32([-3, -0.45, 0.2, 0.3, 1.05, 2]), np.float32([-0.5, -0.5, 0, 0.5, 1, 1])
ends, gradient = list(np.float32([-0.4, 1.1])), np.float32([1, 2, 4, 8, 16, 32])
inside = gradient * np.float32([0, 1, 1, 1, 0, 0])
OP = "FakeQuantWithMinMax"
suite.check(f"{OP}Args", [x], rounded, min=-0.4, max=1.1, num_bits=2)
suite.check(f"{OP}Args", [x], np.float32([-1, 0, 0, 0, 1, 1]), min=-1.0, max=1.0, num_bits=2,
            narrow_range=True)
suite.check(f"{OP}ArgsGradient", [gradient, x], inside, min=-0.4, max=1.1, num_bits=2)
suite.check(f"{OP}Vars", [x, *ends], rounded, num_bits=2)
suite.check(f"{OP}VarsGradient", [gradient, x, *ends], [inside, *np.float32([1, 48])], num_bits=2)
# As in TensorFlow, a range that runs backward gives one value.
suite.check(f"{OP}Vars", [x, *np.float32([2, 0.5])], 0 * x + 1.5, num_bits=2)

# The second channel has the range from 0 to 0.
x, gradients = np.stack([x, x], 1), np.stack([gradient, gradient], 1)
ends = [np.float32([end, 0]) for end in ends]
suite.check(f"{OP}VarsPerChannel", [x, *ends], np.stack([rounded, 0 * rounded], 1), num_bits=2)
suite.check(f"{OP}VarsPerChannelGradient", [gradients, x, *ends],
            [np.stack([inside, gradient], 1), *np.float32([[1, 0], [48, 0]])], num_bits=2)
suite.run()
