# RUN: %python %s
import numpy as np

from tf_suite import TFSuite

suite = TFSuite()
x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
suite.check("Identity", [x], x)
suite.run()
