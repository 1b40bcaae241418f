# RUN: %python %s
"""What upstream's folders get wrong stays right, also when they run on the lowered module."""

import numpy as np

from tf_suite import TFSuite

C = "tensor<complex<f32>>"


def chain(suite, first, second):
    """Applies two ops. Those that take two inputs both take w."""
    def call(name, operand):
        if name in ("Exp", "Log"):
            return f'"tf.{name}"({operand}) : ({C}) -> {C}'
        return f'"tf.{name}"({operand}, %w) : ({C}, {C}) -> {C}'

    # Elements that are at hand as scalars put both ops into one block.
    return suite.function(f"""(%x: {C}, %y: {C}) -> {C} {{
      %p = tensor.extract %x[] : {C}
      %q = tensor.extract %y[] : {C}
      %z = tensor.from_elements %p : {C}
      %w = tensor.from_elements %q : {C}
      %0 = {call(first, "%z")}
      %1 = {call(second, "%0")}
      return %1 : {C}
    }}""")


for pipeline in "lower-to-linalg", "lower-to-linalg,canonicalize,cse,canonicalize":
    suite = TFSuite(pipeline)
    z, w = np.complex64(1 + 4j), np.complex64(1e9 + 1e9j)
    chain(suite, "Exp", "Log").gives([z, w], np.complex64(z - 2j * np.pi))
    chain(suite, "AddV2", "Sub").gives([z, w], np.complex64(0))
    chain(suite, "Sub", "AddV2").gives([z, w], np.complex64(0))
    y, x = np.float32([0, 0, -0.0]), np.float32([0, -0.0, -0.0])
    suite.check("Atan2", [y, x], np.float32([0, np.pi, -np.pi]))
    suite.run()
