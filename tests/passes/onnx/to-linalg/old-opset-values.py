# RUN: %python %s
"""What differs before opset 7."""

import numpy as np

from onnx_suite import OnnxSuite

suite = OnnxSuite()
random = np.random.default_rng(0)


def floats(*shape):
    return random.normal(size=shape).astype(np.float32)


# All sizes are equal, so a wrong axis would still broadcast.
x, row, matrix = floats(3, 3, 3), floats(3), floats(3, 3)
suite.check("Add", [x, row], x + row[:, None], opset=6, broadcast=1, axis=1)
suite.check("Sub", [x, matrix], x - matrix[..., None], opset=1, broadcast=1, axis=0,
            consumed_inputs=[0, 0])
suite.check("Mul", [x, row], x * row, opset=6, broadcast=1)
suite.check("Less", [x, row], x < row[:, None, None], opset=1, broadcast=1, axis=0)
suite.check("Div", [x, x + 9], x / (x + 9), opset=6)
suite.check("PRelu", [x, row], np.where(x < 0, x * row[:, None], x), opset=6)
suite.check("Relu", [x], np.maximum(x, 0), opset=1, consumed_inputs=[0])
suite.check("Gemm", [matrix, matrix, row], matrix @ matrix + row, opset=6, broadcast=1)
suite.check("Reshape", [x], x.reshape(3, 9), opset=4, shape=[0, -1])
suite.check("Concat", [x, x], np.concatenate([x, x], 1), opset=3)
suite.check("Dropout", [x], x, opset=6, is_test=1, ratio=0.5)
scale, bias, mean, variance = floats(4, 3, 1) ** 2
suite.check("BatchNormalization", [x, *(p[:, 0] for p in (scale, bias, mean, variance))],
            (x - mean) / np.sqrt(variance + 1) * scale + bias, opset=6, is_test=1, epsilon=1.0)
suite.run()
