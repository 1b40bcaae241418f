# RUN: %python %s
import numpy as np

from onnx_suite import UNKNOWN, OnnxSuite

suite = OnnxSuite()


def running_sum(matrix, attributes=""):
    return suite.function(f"""(%start: tensor<?xf32>, %x: {matrix}) -> (!T, !T) {{
      %0:2 = "onnx.Scan"(%start, %x) <{{num_scan_inputs = 1 : si64 {attributes}}}> ({{
      ^bb0(%sum: !T, %item: !T):
        %1 = "onnx.Add"(%sum, %item) : (!T, !T) -> !T
        "onnx.Yield"(%1, %1) : (!T, !T) -> ()
      }}) : (tensor<?xf32>, {matrix}) -> (!T, !T)
      return %0#0, %0#1 : !T, !T
    }}""".replace("!T", UNKNOWN))


x = np.arange(6, dtype=np.float32).reshape(3, 2)
zeros = np.zeros(3, np.float32)
running_sum("tensor<?x2xf32>").gives([zeros[:2], x], [x.sum(0), x.cumsum(0)]).gives(
    [x[1], x[:0]], [x[1], x[:0]]
)
backward = ", scan_input_axes = [1], scan_input_directions = [1]"
from_the_right = x[:, ::-1].cumsum(1)
running_sum("tensor<?x?xf32>", backward).gives([zeros, x], [x.sum(1), from_the_right.T])
running_sum(
    "tensor<3x2xf32>", backward + ", scan_output_axes = [-1], scan_output_directions = [1]"
).gives([zeros, x], [x.sum(1), from_the_right[:, ::-1]])

# Opset 8 scans each member of a batch.
batch = np.stack([x, x * x])
sums = batch[:, ::-1].cumsum(1) + x[:2, None]
suite.function("""(%start: tensor<?x2xf32>, %x: tensor<?x?x2xf32>) -> (!T, !T)
    attributes {onnx.opset = 8} {
  %0:2 = "onnx.Scan"(%start, %x) <{num_scan_inputs = 1 : si64}> ({
  ^bb0(%sum: !T, %item: !T):
    %1 = "onnx.Add"(%sum, %item) : (!T, !T) -> !T
    "onnx.Yield"(%1, %1) : (!T, !T) -> ()
  }) {directions = [1]} : (tensor<?x2xf32>, tensor<?x?x2xf32>) -> (!T, !T)
  return %0#0, %0#1 : !T, !T
}""".replace("!T", UNKNOWN)).gives([x[:2], batch], [sums[:, -1], sums])
suite.run()
