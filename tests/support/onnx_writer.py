"""Writes ONNX models without the onnx package.

Each function returns an encoded protobuf message and checks nothing, so tests
can write broken models too:

    model(graph([node("Relu", ["x"], ["y"])],
                [value("x", DataType.FLOAT, ["N", 3])], [value("y")]))
"""

import enum
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


class DataType(enum.IntEnum):
    UNDEFINED = 0
    FLOAT = 1
    UINT8 = 2
    INT8 = 3
    UINT16 = 4
    INT16 = 5
    INT32 = 6
    INT64 = 7
    STRING = 8
    BOOL = 9
    FLOAT16 = 10
    DOUBLE = 11
    UINT32 = 12
    UINT64 = 13
    COMPLEX64 = 14
    COMPLEX128 = 15
    BFLOAT16 = 16
    FLOAT8E4M3FN = 17
    FLOAT8E4M3FNUZ = 18
    FLOAT8E5M2 = 19
    FLOAT8E5M2FNUZ = 20
    UINT4 = 21
    INT4 = 22
    FLOAT4E2M1 = 23
    FLOAT8E8M0 = 24
    UINT2 = 25
    INT2 = 26


class Tensor(bytes):
    """A TensorProto."""


class SparseTensor(bytes):
    """A SparseTensorProto."""


class Graph(bytes):
    """A GraphProto."""


@dataclass(frozen=True)
class Ref:
    """An attribute whose value is the enclosing function's attribute `name`."""

    name: str


Scalar = float | str | bytes
AttributeValue = Scalar | Sequence[Scalar] | Ref

# For each type: AttributeProto's kind and field for one value, then for a list.
_ATTRIBUTE_FIELDS = [
    (float, (1, 2), (6, 7)),
    (int, (2, 3), (7, 8)),
    (Tensor, (4, 5), (9, 10)),
    (Graph, (5, 6), (10, 11)),
    (SparseTensor, (11, 22), (12, 23)),
    (object, (3, 4), (8, 9)),
]

# How struct packs the types that it knows.
_STRUCT_CODES = {
    DataType.FLOAT: "f", DataType.DOUBLE: "d", DataType.FLOAT16: "e", DataType.BOOL: "?",
    DataType.INT8: "b", DataType.INT16: "h", DataType.INT32: "i", DataType.INT64: "q",
    DataType.UINT8: "B", DataType.UINT16: "H", DataType.UINT32: "I", DataType.UINT64: "Q",
}


def varint(number: int) -> bytes:
    number %= 1 << 64
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(encoded) + bytes([number])


def field(number: int, content: Scalar) -> bytes:
    """One protobuf field. Adding it to a message's bytes adds it to the message."""
    if isinstance(content, int):
        return varint(number << 3) + varint(content)
    if isinstance(content, float):
        return varint(number << 3 | 5) + struct.pack("<f", content)
    data = content.encode() if isinstance(content, str) else content
    return varint(number << 3 | 2) + varint(len(data)) + data


def fields(number: int, contents: Iterable[Scalar]) -> bytes:
    return b"".join(field(number, content) for content in contents)


def tensor(name: str, data_type: int, dims: Sequence[int],
           data: bytes | Sequence[float] = b"", extra: bytes = b"") -> Tensor:
    """`data` becomes raw_data. `extra` holds other fields, such as int32_data."""
    if not isinstance(data, bytes):
        data = struct.pack(f"<{len(data)}{_STRUCT_CODES[DataType(data_type)]}", *data)
    return Tensor(fields(1, dims) + field(2, data_type) + field(8, name) + extra
                  + (field(9, data) if data else b""))


def external_tensor(name: str, data_type: int, dims: Sequence[int], location: str,
                    **entries: int | str) -> Tensor:
    """`entries` are `offset`, `length` and `checksum`."""
    entries["location"] = location
    pairs = (field(1, key) + field(2, str(text)) for key, text in entries.items())
    return tensor(name, data_type, dims, extra=fields(13, pairs) + field(14, 1))


def sparse_tensor(values: Tensor, indices: Tensor, dims: Sequence[int]) -> SparseTensor:
    return SparseTensor(field(1, values) + field(2, indices) + fields(3, dims))


def value(name: str, data_type: int | None = None,
          shape: Sequence[int | str | None] | None = None) -> bytes:
    """A graph's input or output. A size is a number, a symbol or unknown."""
    if data_type is None:
        return field(1, name)
    tensor_type = field(1, data_type)
    if shape is not None:
        sizes = (b"" if size is None else field(1 if isinstance(size, int) else 2, size)
                 for size in shape)
        tensor_type += field(2, fields(1, sizes))
    return field(1, name) + field(2, field(1, tensor_type))


def attribute(name: str, content: AttributeValue) -> bytes:
    """The Python type decides the kind. An empty list is a list of ints."""
    if isinstance(content, Ref):
        return field(1, name) + field(21, content.name)
    is_single = isinstance(content, (int, float, str, bytes))
    items = [content] if isinstance(content, (int, float, str, bytes)) else content
    kind, number = next(single if is_single else many for cls, single, many in _ATTRIBUTE_FIELDS
                        if isinstance(items[0] if items else 0, cls))
    return field(1, name) + fields(number, items) + field(20, kind)


def node(op_type: str, inputs: Sequence[str], outputs: Sequence[str], *, name: str = "",
         domain: str = "", overload: str = "", **attributes: AttributeValue) -> bytes:
    return (fields(1, inputs) + fields(2, outputs) + field(3, name) + field(4, op_type)
            + fields(5, (attribute(*item) for item in attributes.items()))
            + field(7, domain) + (field(8, overload) if overload else b""))


def graph(nodes: Iterable[bytes], inputs: Iterable[bytes], outputs: Iterable[bytes],
          initializers: Iterable[Tensor | SparseTensor] = ()) -> Graph:
    constants = (field(15 if isinstance(item, SparseTensor) else 5, item) for item in initializers)
    return Graph(b"".join([fields(1, nodes), field(2, "graph"), *constants,
                           fields(11, inputs), fields(12, outputs)]))


def function(name: str, domain: str, inputs: Sequence[str], outputs: Sequence[str],
             nodes: Iterable[bytes], *, overload: str = "", opset: int | None = None,
             defaults: Mapping[str, AttributeValue] | None = None) -> bytes:
    return (field(1, name) + fields(4, inputs) + fields(5, outputs) + fields(7, nodes)
            + (b"" if opset is None else field(9, field(2, opset))) + field(10, domain)
            + fields(11, (attribute(*item) for item in (defaults or {}).items()))
            + field(13, overload))


def model(main: Graph, *, opset: int | None = 18, ir_version: int = 10,
          functions: Iterable[bytes] = ()) -> bytes:
    return b"".join([field(1, ir_version), field(7, main),
                     b"" if opset is None else field(8, field(1, "") + field(2, opset)),
                     fields(25, functions)])
