"""Writes row_sum.onnx, which sums each row of an N x 4 matrix, to standard output.

    PYTHONPATH=tests/support python3 examples/make_row_sum.py > examples/row_sum.onnx
"""

import sys

from onnx_writer import DataType, graph, model, node, tensor, value

sys.stdout.buffer.write(model(graph(
    [node("ReduceSum", ["matrix", "axes"], ["sums"], name="row_sum", keepdims=0)],
    [value("matrix", DataType.FLOAT, ["N", 4])],
    [value("sums", DataType.FLOAT, ["N"])],
    [tensor("axes", DataType.INT64, [1], [1])])))
