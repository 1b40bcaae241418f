"""Writes TensorFlow SavedModels without TensorFlow.

Each function returns encoded bytes and checks nothing, so tests can write broken models too:

    saved_model([placeholder("x", [2]), node("y", "Relu", ["x"], T=FLOAT)],
                {"serve": signature({"x": port("x", [2])}, {"y": port("y", [2])})})
"""

import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_text import Array
from onnx_writer import field, fields, varint


@dataclass(frozen=True)
class Type:
    number: int


class Encoded(bytes):
    """An AttrValue."""


FLOAT, INT32, STRING, BOOL, RESOURCE = map(Type, (1, 3, 7, 10, 20))
TYPES = {
    np.dtype(name): Type(number)
    for name, number in dict(
        float32=1, float64=2, int32=3, uint8=4, int16=5, int8=6, complex64=8, int64=9, bool=10,
        uint16=17, complex128=18, float16=19, uint32=22, uint64=23,
    ).items()
}
INDEX = "variables/variables.index"
DEBUG_INFO = "debug/saved_model_debug_info.pb"
Sizes = Sequence[int] | None
# A start and a length for each axis. A length of -1 is the whole axis.
Slice = Sequence[tuple[int, int]]


def entries(number: int, mapping: Mapping[Any, Any]) -> bytes:
    return fields(number, (field(1, key) + field(2, value) for key, value in mapping.items()))


def shape_proto(sizes: Sizes) -> bytes:
    return field(3, 1) if sizes is None else fields(2, (field(1, size) for size in sizes))


def shape(sizes: Sizes) -> Encoded:
    return Encoded(field(7, shape_proto(sizes)))


def callee(name: str) -> Encoded:
    return Encoded(field(10, field(1, name)))


def tensor(type: Type, sizes: Sizes, data: bytes) -> Encoded:
    """`data` holds the fields with the elements."""
    return Encoded(field(8, field(1, type.number) + field(2, shape_proto(sizes)) + data))


def attribute(value: Any) -> bytes:
    if isinstance(value, Encoded):
        return value
    if isinstance(value, list):
        return field(1, b"".join(map(attribute, value)))
    if isinstance(value, Type):
        return field(6, value.number)
    return field({str: 2, int: 3, float: 4, bool: 5}[type(value)], value)


def node(name: str, op: str, inputs: Iterable[str] = (), **attributes: Any) -> bytes:
    encoded = {key: attribute(value) for key, value in attributes.items()}
    return field(1, name) + field(2, op) + fields(3, inputs) + entries(5, encoded)


def constant(name: str, values: Any, inputs: Iterable[str] = ()) -> bytes:
    """Python's floats and integers become those of 32 bits."""
    array = np.asarray(values)
    if not isinstance(values, np.ndarray) and array.dtype.kind in "fi":
        array = array.astype(array.dtype.kind + "4")
    type = TYPES[array.dtype]
    value = tensor(type, array.shape, field(4, array.tobytes()))
    return node(name, "Const", inputs, dtype=type, value=value)


def strings(name: str, texts: Sequence[str]) -> bytes:
    return node(name, "Const", dtype=STRING, value=tensor(STRING, [len(texts)], fields(8, texts)))


def placeholder(name: str, sizes: Sizes, type: Type = FLOAT) -> bytes:
    return node(name, "Placeholder", dtype=type, shape=shape(sizes))


def variable(name: str, sizes: Sizes, type: Type = FLOAT, op: str = "VarHandleOp",
             **attributes: Any) -> bytes:
    return node(name, op, dtype=type, shape=shape(sizes), **attributes)


def restore(keys: Mapping[str, str], slices: Mapping[str, str] = {},
            assign: str = "AssignVariableOp") -> list[bytes]:
    """The nodes of the op "restore", which gives each variable the tensor of its key."""
    return [
        strings("keys", [*keys.values()]),
        strings("slices", [slices.get(name, "") for name in keys]),
        placeholder("prefix", [], STRING),
        node("saved", "RestoreV2", ["prefix", "keys", "slices"], dtypes=[FLOAT] * len(keys)),
        *(node(f"{name}/restore", assign, [name, f"saved:{position}"])
          for position, name in enumerate(keys)),
        node("restore", "NoOp", [f"^{name}/restore" for name in keys]),
    ]


def function(name: str, inputs: Mapping[str, Type], nodes: Iterable[bytes],
             results: Mapping[str, Type], targets: Iterable[str] = ()) -> bytes:
    """`results` are the tensors to return, and `targets` the other nodes that must run."""
    def arguments(number: int, types: Iterable[tuple[str, Type]]) -> bytes:
        return fields(number, (field(1, key) + field(3, type.number) for key, type in types))

    names = [f"result{position}" for position in range(len(results))]
    definition = (field(1, name) + arguments(2, inputs.items())
                  + arguments(3, zip(names, results.values())))
    return (field(1, definition) + fields(3, nodes) + entries(4, dict(zip(names, results)))
            + entries(6, {target: target for target in targets}))


def port(name: str, sizes: Sizes = None, type: Type = FLOAT) -> bytes:
    return field(1, name) + field(2, type.number) + field(3, shape_proto(sizes))


def signature(inputs: Mapping[str, bytes], outputs: Mapping[str, bytes]) -> bytes:
    return entries(1, inputs) + entries(2, outputs)


def saved_model(nodes: Sequence[bytes], signatures: Mapping[str, bytes],
                functions: Iterable[bytes] = (), tags: Iterable[str] = ("serve",),
                extra: bytes = b"") -> bytes:
    """Several models joined are one with several graphs. `extra` holds a graph's other fields."""
    graph = fields(1, nodes) + field(2, fields(1, functions))
    restores = any(each.startswith(field(1, "restore")) for each in nodes)
    meta = (field(1, fields(4, tags)) + field(2, graph) + entries(5, signatures)
            + (field(3, field(3, "restore")) if restores else b""))
    return field(1, 1) + field(2, meta + extra)


def checksum(data: bytes) -> bytes:
    """The masked CRC-32C."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32)


def sorted_table(rows: Mapping[bytes, bytes]) -> bytes:
    """A LevelDB table with two rows in each block, whose second key shares a prefix."""
    file = bytearray()

    def add_block(pairs: Sequence[tuple[bytes, bytes]]) -> bytes:
        block, last = b"", b""
        for key, value in pairs:
            shared = max(n for n in range(len(last) + 1) if key.startswith(last[:n]))
            block += b"".join(map(varint, (shared, len(key) - shared, len(value))))
            block, last = block + key[shared:] + value, key
        block += struct.pack("<II", 0, 1)
        handle = varint(len(file)) + varint(len(block))
        file.extend(block + b"\0" + checksum(block + b"\0"))
        return handle

    pairs = sorted(rows.items())
    index = [(pairs[at:at + 2][-1][0], add_block(pairs[at:at + 2]))
             for at in range(0, len(pairs), 2)]
    handles = add_block([]) + add_block(index)
    return bytes(file) + handles.ljust(40, b"\0") + struct.pack("<Q", 0xDB4775248B80FB57)


def slice_key(name: str, extents: Slice) -> bytes:
    """For starts and lengths below 8192."""
    numbers = (bytes([0x80 + number]) if number < 64 else struct.pack(">H", 0xC000 | number)
               for extent in extents for number in extent)
    return b"\0" + name.encode() + bytes([0, 1, 1, len(extents)]) + b"".join(numbers)


def checkpoint(tensors: Mapping[str, Array | bytes], shards: int = 1,
               slices: Mapping[str, Sequence[Slice]] = {}) -> dict[str, bytes]:
    """Gives the files. The shards take turns, and bytes become a string tensor."""
    data = [b"\xAA"] * shards  # No tensor is aligned.
    rows = {b"": field(1, shards)}

    def describe(array: Array) -> bytes:
        return field(1, TYPES[array.dtype].number) + field(2, shape_proto(array.shape))

    def add(key: bytes, description: bytes, content: bytes, summed: bytes) -> None:
        shard = (len(rows) - 1) % shards
        place = field(3, shard) + field(4, len(data[shard])) + field(5, len(content))
        rows[key] = description + place + varint(6 << 3 | 5) + checksum(summed)
        data[shard] += content

    for name, values in tensors.items():
        if isinstance(values, bytes):
            length = struct.pack("<I", len(values))
            rest = checksum(length) + values
            add(name.encode(), field(1, STRING.number), varint(len(values)) + rest, length + rest)
        elif name not in slices:
            add(name.encode(), describe(values), values.tobytes(), values.tobytes())
        else:
            listed = b""
            for extents in slices[name]:
                part = values[tuple(slice(a, None if n < 0 else a + n) for a, n in extents)]
                add(slice_key(name, extents), describe(part), part.tobytes(), part.tobytes())
                listed += field(7, fields(1, (
                    field(1, a) + (b"" if n < 0 else field(2, n)) for a, n in extents)))
            rows[name.encode()] = describe(values) + listed
    files = {f"variables/variables.data-{n:05}-of-{shards:05}": data[n] for n in range(shards)}
    return {INDEX: sorted_table(rows), **files}


def object_graph(objects: Sequence[Mapping[str, int] | str]) -> dict[str, bytes]:
    """An object has children, or is the variable with a key. The first is the saved one."""
    def encode(item: Mapping[str, int] | str) -> bytes:
        if isinstance(item, str):
            return field(2, field(3, item))
        return fields(1, (field(1, child) + field(2, name) for name, child in item.items()))

    return {"_CHECKPOINTABLE_OBJECT_GRAPH": fields(1, map(encode, objects))}
