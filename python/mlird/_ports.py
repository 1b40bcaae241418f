"""The inputs and outputs of an entry point, and which Python values fit them."""

from __future__ import annotations

import importlib
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_SMALL_FLOAT = re.compile(r"f(\d)(E\w+)")
# The kinds of dtype that each kind of Python number may become.
_KINDS_BY_NUMBER = {bool: "b", int: "iufc", float: "fc", complex: "c"}


@dataclass(frozen=True)
class Quantization:
    """A stored integer q stands for scale * (q - zero_point)."""

    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    axis: int | None  # Set if each index along that axis has a scale of its own.


@dataclass(frozen=True)
class Port:
    """An input or an output."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | None, ...]  # A dynamic size is None.
    dims: tuple[str | None, ...]  # The model's name for each size, if it has one.
    quantization: Quantization | None


def _find_dtype(name: str) -> np.dtype[Any]:
    if match := _SMALL_FLOAT.fullmatch(name):
        name = f"float{match[1]}_{match[2].lower()}"
    elif name != "bfloat16":
        return np.dtype(name)
    try:
        dtype: np.dtype[Any] = np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    except (ImportError, AttributeError):
        # numpy computes nothing on a record, so the bits cannot be mistaken for the values.
        dtype = np.dtype([(f"{name}_bits", np.uint16 if name == "bfloat16" else np.uint8)])
    return dtype


def read_port(fields: Any) -> Port:
    shape, quantization = tuple(fields["shape"]), None
    if found := fields.get("quantization"):
        scales, zero_points = tuple(found["scales"]), tuple(found["zero_points"])
        quantization = Quantization(scales, zero_points, found.get("axis"))
    dims = tuple(fields.get("dims") or [None] * len(shape))
    return Port(fields["name"], _find_dtype(fields["dtype"]), shape, dims, quantization)


def _check_dtype(port: Port, dtype: np.dtype[Any]) -> None:
    if dtype == port.dtype or (not dtype.isnative and dtype.newbyteorder() == port.dtype):
        return
    step = "convert it with astype"
    if port.dtype.names:
        step = "install ml_dtypes, or pass its bits as array.view(port.dtype)"
    elif port.quantization and dtype.kind == "f":
        step = "quantize it with the scales and zero points of port.quantization"
    raise TypeError(f"input {port.name!r} must have the dtype {port.dtype}, not {dtype}; {step}")


def _check_numbers(port: Port, value: Any) -> None:
    """numpy would wrap an integer around, and narrow the arrays in a list."""
    if isinstance(value, (list, tuple)):
        for item in value:
            _check_numbers(port, item)
    elif (number := _find_number_type(value)) is None:
        _check_dtype(port, np.asarray(value).dtype)
    elif port.dtype.kind not in _KINDS_BY_NUMBER[number]:
        raise TypeError(
            f"input {port.name!r} has the dtype {port.dtype}, and takes no Python "
            f"{number.__name__}; pass an array of that dtype"
        )
    elif port.dtype.kind in "iu":
        limits = np.iinfo(port.dtype)
        if not limits.min <= value <= limits.max:
            raise ValueError(f"input {port.name!r} has the dtype {port.dtype}, which lacks {value}")


def _find_number_type(value: Any) -> type | None:
    if isinstance(value, np.generic):  # np.float64 is a float too.
        return None
    return next((number for number in _KINDS_BY_NUMBER if isinstance(value, number)), None)


def _convert_numbers(port: Port, value: Any) -> Array:
    _check_numbers(port, value)
    try:
        if port.dtype.kind not in "fc":
            return np.array(value, port.dtype)
        wide = np.array(value, np.complex128 if port.dtype.kind == "c" else np.float64)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"input {port.name!r} cannot become an array: {error}") from None
    with np.errstate(all="ignore"):
        array = wide.astype(port.dtype)
    if np.any(np.isfinite(wide) & ~np.isfinite(array)):
        raise ValueError(f"input {port.name!r} holds a number that is too large for {port.dtype}")
    return array


def _check_shape(port: Port, shape: tuple[int, ...]) -> None:
    if len(shape) != len(port.shape) or any(
        wanted not in (None, size) for wanted, size in zip(port.shape, shape)
    ):
        raise ValueError(f"input {port.name!r} must have the shape {port.shape}, not {shape}")


def prepare_input(port: Port, value: Any) -> Array:
    """Gives `value` as compiled code reads it. An array that is so already is not copied."""
    if isinstance(value, (list, tuple)) or _find_number_type(value):
        array = _convert_numbers(port, value)
    else:
        array = np.asarray(value)
        _check_dtype(port, array.dtype)
    _check_shape(port, array.shape)
    if not array.dtype.isnative:
        array = array.byteswap().view(port.dtype)
    if port.dtype.kind == "b":  # numpy takes any byte but 0 as True.
        array = np.asarray(array.view(np.uint8) != 0)
    if not array.flags.c_contiguous or array.ctypes.data % array.itemsize:
        array = array.copy(order="C")
    return array
