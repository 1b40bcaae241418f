# RUN: %python %s
import numpy as np

from onnx_suite import OnnxSuite, constant, runtime

suite = OnnxSuite()
x = np.arange(96, dtype=np.float32).reshape(1, 8, 2, 6)

suite.check("Split", [x], np.split(x, [3, 6], 1), axis=1, num_outputs=3)
suite.check("Split", [x, runtime([2, 0, 4])], np.split(x, [2, 2], -1), axis=-1)
suite.check("Split", [x], np.split(x, [5], 1), opset=11, axis=1, split=[5, 3])
suite.check("Split", [x], np.split(x, 2, 3), opset=13, axis=3)
suite.check("Flatten", [x], x.reshape(16, 6), axis=-1)
suite.check("Flatten", [x], x.reshape(96, 1), axis=4)

dcr = x.reshape(1, 2, 2, 2, 2, 6).transpose(0, 3, 4, 1, 5, 2).reshape(1, 2, 4, 12)
crd = x.reshape(1, 2, 2, 2, 2, 6).transpose(0, 1, 4, 2, 5, 3).reshape(1, 2, 4, 12)
suite.check("DepthToSpace", [x], dcr, blocksize=2)
suite.check("DepthToSpace", [x], crd, blocksize=2, mode="CRD")
suite.check("SpaceToDepth", [dcr], x, blocksize=2)

suite.check("EyeLike", [x[0, 0]], np.eye(2, 6, 1, np.int32), k=1, dtype=6)
suite.check("HannWindow", [np.int32(6)], np.float32(np.hanning(7)[:6]))
suite.check("BlackmanWindow", [constant(7)], np.blackman(7), periodic=0, output_datatype=11)
suite.check("HammingWindow", [constant(4)], np.float32([4, 25, 46, 25]) / 46)
suite.run()
