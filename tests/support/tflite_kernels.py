"""Runs tfl text in numpy, with the ways of TFLite's builtin kernels around NaN and overflow.

The lowering cannot stand in for the kernels here, since it does not clamp infinities.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from mlir_text import TENSOR_TYPE, Array, TensorType
from native_build import run_tool

LARGEST = np.finfo(np.float32).max
_BOUNDS: dict[str, tuple[Any, Any]] = {
    "NONE": (-LARGEST, LARGEST), "RELU": (0, LARGEST), "RELU6": (0, 6), "RELU_N1_TO_1": (-1, 1),
}
_OP = re.compile(r'(%\w+) = "tfl\.(\w+)"\((.*?)\)(.*) : \(.*\) -> (.*)')


def _maximum(x: Any, y: Any) -> Array:
    return np.where(x > y, x, y)


def _minimum(x: Any, y: Any) -> Array:
    return np.where(x < y, x, y)


def _dot(x: Array, w: Array, order: int) -> Any:
    terms = np.moveaxis(x[..., :, :, None] * w[..., None, :, :], -2, 0)
    return sum(terms[::order], np.float32(0))


def _fully_connected(x: Array, w: Array, bias: Array | None) -> Any:
    """Its order of terms is another than batch_matmul's."""
    return _dot(x.reshape(-1, w.shape[1]), w.T, -1) + (0 if bias is None else bias)


def _softmax(x: Array) -> Any:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


_KERNELS: dict[str, Callable[..., Any]] = {
    "abs": np.abs, "add": np.add, "div": np.divide, "exp": np.exp, "mul": np.multiply,
    "neg": np.negative, "sqrt": np.sqrt, "square": np.square, "sub": np.subtract, "tanh": np.tanh,
    "fully_connected": _fully_connected,
    "hard_swish": lambda x: x * _minimum(_maximum(x + 3, 0), 6) / 6,
    "l2_normalization": lambda x: x / np.maximum(np.sqrt((x * x).sum(-1, keepdims=True)), 1e-6),
    "maximum": _maximum,
    "mean": lambda x, axes: x.mean(tuple(axes)),
    "minimum": _minimum,
    "no_value": lambda: None,
    "prelu": lambda x, slope: np.where(x >= 0, x, x * slope),
    "reduce_max": lambda x, axes: x.max(tuple(axes)),
    "relu": lambda x: np.clip(x, 0, None),
    "relu6": lambda x: _minimum(_maximum(x, 0), 6),
    "relu_0_to_1": lambda x: np.clip(x, 0, 1),
    "relu_n1_to_1": lambda x: np.clip(x, -1, 1),
    "reshape": np.reshape,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "softmax": _softmax,
    "squared_difference": lambda x, y: np.square(x - y),
    "sum": lambda x, axes: x.sum(tuple(axes)),
    "transpose": np.transpose,
}


def _read_constant(options: str, tensor: TensorType) -> Array:
    words = re.findall(r"[-+.\w]+", options.split("dense<")[1].split(">")[0])
    numbers = [np.uint32(int(x, 16)).view(np.float32) if "x" in x else float(x) for x in words]
    return np.resize(np.array(numbers, tensor.dtype), [size or 0 for size in tensor.shape])


def _run_op(kind: str, operands: list[Any], options: str, result: str) -> Any:
    if not TENSOR_TYPE.fullmatch(result):
        return _KERNELS[kind]()
    tensor, named = TensorType(result), dict(re.findall(r'(\w+) = "?([-+.\w]+)', options))
    if kind == "pseudo_const":
        return _read_constant(options, tensor)
    if kind == "batch_matmul":
        x, w = (z.swapaxes(-1, -2) if named[flag] == "true" else z
                for z, flag in zip(operands, ("adj_x", "adj_y")))
        y = _dot(x, w, 1)
    elif kind == "leaky_relu":
        y = _KERNELS["prelu"](operands[0], np.float32(named["alpha"]))
    else:
        y = _KERNELS[kind](*operands)
    if "fused_activation_function" in named and kind != "l2_normalization":
        y = np.clip(y, *_BOUNDS[named["fused_activation_function"]])
    return np.asarray(y, np.float32).reshape([size or 0 for size in tensor.shape])


def apply_pipeline(text: str, pipeline: str) -> list[str]:
    """Gives each function, in the form that `run` reads."""
    flags = ["--mlir-print-op-generic", "--mlir-print-elementsattrs-with-hex-if-larger=-1"]
    output = run_tool("mlird-opt", f"--pass-pipeline=builtin.module({pipeline})", *flags, text=text)
    return output.split('"func.func"')[1:]


def run(function: str, inputs: list[Array]) -> Array:
    """For a function with one result."""
    values: dict[str, Any] = dict(zip(re.findall(r"(%arg\d+):", function), inputs, strict=True))
    with np.errstate(all="ignore"):
        for name, kind, operands, options, result in _OP.findall(function):
            arguments = [values[x] for x in re.findall(r"%\w+", operands)]
            values[name] = _run_op(kind, arguments, options, result)
    return np.asarray(values[re.findall(r'"func.return"\((%\w+)\)', function)[0]])
