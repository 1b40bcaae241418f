"""Spells numpy arrays as MLIR types and constants, and reads types back."""

import re
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

# numpy has no bf16, so an array of it holds the bits in a record.
BFLOAT16 = np.dtype([("bf16", np.uint16)])

_ELEMENT_TYPES: dict[Any, str] = {
    BFLOAT16: "bf16",
    "bool": "i1",
    "complex64": "complex<f32>",
    "complex128": "complex<f64>",
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"ui{bits}" for bits in (8, 16, 32, 64)},
}
_DTYPES = {element: np.dtype(name) for name, element in _ELEMENT_TYPES.items()}
_ELEMENTS = {dtype: element for element, dtype in _DTYPES.items()}

TENSOR_TYPE = re.compile(r"tensor<((?:[\d?]+x)*)(complex<\w+>|\w+)>")


def element_type(dtype: Any) -> str:
    return _ELEMENTS[np.dtype(dtype)]


def to_bfloat16(values: Any) -> Array:
    """Rounds to even, by way of f32."""
    bits = np.asarray(values, np.float32).view(np.uint32)
    rounded = (bits.astype(np.int64) + 0x7FFF + (bits // 0x10000) % 2) // 0x10000
    return np.asarray(rounded, np.uint16).view(BFLOAT16)


def from_bfloat16(array: Array) -> Array:
    return np.asarray(array.view(np.uint16).astype(np.int64) * 0x10000, np.uint32).view(np.float32)


def tensor_type(array: Array, dynamic: bool = False) -> str:
    sizes = "".join("?x" if dynamic else f"{size}x" for size in array.shape)
    return f"tensor<{sizes}{element_type(array.dtype)}>"


def dense(array: Array) -> str:
    """The attribute, with its type. Hexadecimal keeps every bit of a float."""
    if array.size == 0:
        literal = ""
    elif array.dtype == bool:
        literal = str(array.tolist()).lower()
    else:
        literal = f'"0x{array.tobytes().hex()}"'
    return f"dense<{literal}> : {tensor_type(array)}"


class TensorType:
    """A ranked tensor type whose elements numpy has. A dynamic size is None."""

    def __init__(self, text: str) -> None:
        match = TENSOR_TYPE.fullmatch(text)
        if not match or match[2] not in _DTYPES:
            raise ValueError(f"numpy has no counterpart of {text}")
        self.text = text
        self.shape = [None if size == "?" else int(size) for size in match[1].split("x")[:-1]]
        self.dtype = _DTYPES[match[2]]

    def with_any_sizes(self) -> "TensorType":
        return TensorType(f"tensor<{'?x' * len(self.shape)}{element_type(self.dtype)}>")

    def holds(self, array: Array) -> bool:
        """Lowered types are signless, so they also hold unsigned arrays."""
        return (
            element_type(array.dtype).removeprefix("u") == element_type(self.dtype)
            and array.ndim == len(self.shape)
            and all(size in (None, actual) for size, actual in zip(self.shape, array.shape))
        )
