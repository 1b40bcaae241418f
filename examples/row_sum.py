"""Calls an ONNX model with the package mlird, which docs/guides/python.md describes.

    python examples/row_sum.py
"""

from pathlib import Path

import numpy as np

import mlird

matrix = np.array([[1, 2, 3, 4], [10, 20, 30, 40], [0.5, 0.25, 0, -1]], np.float32)
with mlird.load(Path(__file__).with_name("row_sum.onnx")) as model:
    print(model(matrix))
