# RUN: %python %s %t
"""A constant of each type has the right bytes in a file, and comes back from it."""

import numpy as np
from tflite_files import compile_file, decode, export_text, import_stably, write

TYPES = {"f32": (0, "f4"), "f16": (1, "f2"), "i32": (2, "i4"), "ui8": (3, "u1"), "i64": (4, "i8"),
         "i1": (6, "?"), "i16": (7, "i2"), "complex<f32>": (8, "c8"), "i8": (9, "i1"),
         "f64": (10, "f8"), "complex<f64>": (11, "c16"), "ui64": (12, "u8"), "ui32": (15, "u4"),
         "ui16": (16, "u2")}


def literal(value):
    return f"({value.real}, {value.imag})" if isinstance(value, complex) else str(value).lower()


def module(constants, resources=""):
    types = ", ".join(type for _, type in constants)
    lines = [f'%{i} = "tfl.pseudo_const"() <{{value = {value} : {type}}}> : () -> {type}'
             for i, (value, type) in enumerate(constants)]
    results = ", ".join(f"%{i}" for i in range(len(constants)))
    return "\n".join([f"func.func @main() -> ({types}) {{", *lines,
                      f"return {results} : {types} }}", resources])


def stored(path):
    model = decode(path)
    return [(tensor["element"], bytes(model["buffers"][tensor["buffer"]].get("bytes", [])))
            for tensor in model["subgraphs"][0]["tensors"]]


constants, expected = [], []
for element, (code, dtype) in TYPES.items():
    for values in ([1, 0, 0, 5, 0, 7, 1, 1, 0, 2, 0], [3] * 11, [0] * 3, []):
        array = np.array(values, dtype)
        constants.append((f"dense<[{', '.join(map(literal, array.tolist()))}]>",
                          f"tensor<{len(values)}x{element}>"))
        expected.append((code, array.tobytes()))
text = module(constants)
path = export_text("types", text)
assert stored(path) == expected
printed = compile_file(write("expected.mlir", text.encode())).decode()
assert import_stably(path).splitlines()[2:] == printed.splitlines()[2:]

RESOURCE = '{-# dialect_resources: {builtin: {mask: "0x01000000000100"}} #-}'
path = export_text("resource", module([("dense_resource<mask>", "tensor<3xi1>")], RESOURCE))
assert stored(path) == [(6, b"\0\1\0")]
