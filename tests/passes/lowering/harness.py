# RUN: %python %s
"""The harness that runs lowered modules notices what it is there to notice."""

import unittest

import numpy as np

from native_module import NativeModule
from value_suite import Suite, assert_matches

MODULE = """
module {
  func.func @malloc() -> tensor<64xf32> {
    %0 = tensor.empty() : tensor<64xf32>
    return %0 : tensor<64xf32>
  }
}
"""
IDENTITY = "(%x: tensor<?xi32>) -> tensor<?xi32> { return %x : tensor<?xi32> }"


class HarnessTest(unittest.TestCase):
    def test_fresh_memory_is_not_zero(self):
        self.assertTrue(np.isnan(NativeModule(MODULE).call("malloc")[0]).all())

    def test_values_shapes_and_types_must_match(self):
        x = np.float32([1, 2])
        for wrong in (x + 0.001, x[None], x.astype(np.float64), x * np.nan):
            self.assertRaises(AssertionError, assert_matches, wrong, x)
        self.assertRaises(AssertionError, assert_matches, np.int64(2**60), np.int64(2**60 + 1))

    def test_suite_counts_wrong_calls(self):
        x = np.int32([1, 2])
        suite = Suite()
        function = suite.function(IDENTITY).gives(x, x)
        function.gives(x, -x).gives(x, [x, x]).gives(x[0], x).aborts(x, "anything")
        self.assertRaisesRegex(SystemExit, "4 calls went wrong", suite.run)


unittest.main()
