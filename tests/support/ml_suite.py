"""Checks the operators of ai.onnx.ml against numpy."""

import json
from typing import Any

import numpy as np

from mlir_text import Array
from onnx_suite import OnnxSuite


class MLSuite(OnnxSuite):
    def check_ml(self, operator: str, inputs: Any, outputs: Any, **attributes: Any) -> None:
        """Lists of strings are quoted here, and NaN is spelled as its bits."""
        for name, value in attributes.items():
            if isinstance(value, list):
                attributes[name] = list(map(_element, value))
        self.check(f"ai.onnx.ml.{operator}", inputs, outputs, **attributes)


def _element(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"0x{np.float32(value).view(np.uint32):08X} : f32"
    return json.dumps(value) if isinstance(value, str) else str(value)


def softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(1, keepdims=True))
    return np.asarray(powers / powers.sum(1, keepdims=True))


def sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))
