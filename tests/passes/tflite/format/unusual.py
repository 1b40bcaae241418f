# RUN: %python %s %t
"""Files that the converter would not write, but the interpreter runs."""

import numpy as np

from native_module import NativeModule
from tflite_files import compile_file, decode, encode, export, import_stably
from value_suite import assert_matches

ELEMENTS = {"float32": 0, "int32": 2, "uint8": 3, "int16": 7, "int8": 9}
CODES = {"ADD": 0, "DEQUANTIZE": 6, "FULLY_CONNECTED": 9, "RESHAPE": 22, "PAD": 34, "SUB": 41,
         "CAST": 53, "PADV2": 60}
OPTIONS = {"ADD": 11, "FULLY_CONNECTED": 8, "SUB": 28}


def tensor(array, scales=(), zero=0, constant=False):
    return {"array": array, "scales": list(scales), "zero": zero, "constant": constant}


def write(name, *tensors):
    """One op, whose result is the last tensor."""
    tables, buffers = [], [{}]
    for x in tensors:
        array = x["array"]
        tables.append({"shape": array.shape, "element": ELEMENTS[array.dtype.name],
                       "has_rank": True})
        if x["scales"]:
            tables[-1]["quantization"] = {"scales": x["scales"],
                                          "zero_points": [x["zero"]] * len(x["scales"])}
        if x["constant"]:
            tables[-1]["buffer"] = len(buffers)
            buffers.append({"bytes": list(array.tobytes())})
    *operands, result = range(len(tensors))
    operator = {"inputs": operands, "outputs": [result]}
    if name in OPTIONS:
        operator |= {"options_kind": OPTIONS[name], "options": {}}
    subgraph = {"tensors": tables, "operators": [operator], "outputs": [result],
                "inputs": [i for i in operands if not tensors[i]["constant"]]}
    return encode("model", {"version": 3, "opcodes": [{"code": CODES[name]}],
                            "subgraphs": [subgraph], "buffers": buffers})


def describe(path):
    """The op's tensors, without their numbers."""
    subgraph = decode(path)["subgraphs"][0]
    operator = subgraph["operators"][0]
    return [[subgraph["tensors"][i].get(field) for field in ("shape", "element", "quantization")]
            for i in operator["inputs"] + operator["outputs"] if i >= 0]


def check(name, *tensors):
    path = write(name, *tensors)
    import_stably(path)
    copy = export("copy", path)
    assert describe(copy) == describe(path), name
    module = NativeModule(compile_file(copy, "-p", "tfl-to-linalg").decode())
    [result] = module.call("main", *(x["array"] for x in tensors[:-1] if not x["constant"]))
    assert_matches(result, tensors[-1]["array"])
    return decode(copy)["subgraphs"][0]["operators"][0]


# A scale of 0, on plain integers or for weights that are all 0.
stored = np.uint8([0, 1, 200, 255])
check("CAST", tensor(stored, [0]), tensor(np.float32(stored)))
check("CAST", tensor(stored, [0.5], 3), tensor(np.float32(stored)))
check("RESHAPE", tensor(stored, [0]), tensor(np.int32([2, 2]), constant=True),
      tensor(stored.reshape(2, 2)))
weights = tensor(np.int8([[1, 2], [9, 9]]), [0.1, 0], constant=True)
check("FULLY_CONNECTED", tensor(np.int8([[3, 4]]), [0.5]), weights,
      tensor(np.int8([[13, 7]]), [0.1], 7))
check("DEQUANTIZE", weights, tensor(np.float32([[0.1, 0.2], [0, 0]])))
x = tensor(np.int8([1]), [0.5])
error = compile_file(write("ADD", x, x, tensor(np.int8([0]), [0])), "-p", "tfl-to-linalg", status=1)
assert b"the result has a scale of 0" in error
assert b"a scale is negative" in compile_file(write("ADD", x, x, x | {"scales": [-1]}), status=1)

# Either pad takes two inputs or three.
margins = tensor(np.int32([[1, 1]]), constant=True)
operator = check("PADV2", tensor(np.float32([1, 2])), margins, tensor(np.float32([0, 1, 2, 0])))
assert len(operator["inputs"]) == 2
check("PADV2", tensor(np.int8([1]), [0.5], 9), margins, tensor(np.int8([9, 1, 9]), [0.5], 9))
check("PAD", tensor(np.float32([1])), margins, tensor(np.float32([5])),
      tensor(np.float32([5, 1, 5])))

# With powers of two, the finer operand is rounded first: 6 / 4 - 1 is 1, and -6 / 4 + 2 is 0.
fine, coarse = [2.0**-12], [2.0**-10]
check("SUB", tensor(np.int16([6, -6]), fine), tensor(np.int16([1, -2]), coarse),
      tensor(np.int16([1, 0]), coarse))
check("ADD", tensor(np.int16([-2, 32767]), coarse), tensor(np.int16([6, 8]), fine),
      tensor(np.int16([0, 32767]), coarse))

# With an int32 bias, the kernel for int16 rounds 5 / 4 twice.
check("FULLY_CONNECTED", tensor(np.int16([[5]]), [1]), tensor(np.int8([[1]]), [1], constant=True),
      tensor(np.int32([0]), [1], constant=True), tensor(np.int16([[2]]), [4]))
