# RUN: %python %s
import numpy as np

from onnx_suite import Input, OnnxSuite

suite = OnnxSuite()
x = np.arange(60, dtype=np.float32).reshape(1, 2, 5, 6)
suite.check("Affine", [x], 2 * x - 1, opset=7, alpha=2.0, beta=-1.0)
suite.check("ImageScaler", [x], x / 2 + np.float32([[[1]], [[-3]]]), opset=7, scale=0.5,
            bias=[1.0, -3.0])
suite.check("Crop", [x], x[..., 2:, 1:3], opset=7, border=[1, 2, 3, 0])
suite.check("Crop", [x], x[..., 2:4, 1:5], opset=1, border=[1, 2, 0, 0], scale=[2, 4])
suite.node("Crop", [Input(x, "dynamic")], [x], border=[4, 0, 3, 0]).aborts(x, "does not fit")
suite.run()
