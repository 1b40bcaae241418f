# RUN: %python %s %t | FileCheck %s
"""Files that flatc wrote: what is kept, and what is refused."""

import re

from tflite_files import compile_file, decode, encode, export, import_stably, write


def model(tensor=None, operator=None, **fields):
    """y = abs(x), with the given fields added to x, the op and the model."""
    tensors = [{"name": "x", "shape": [2], **(tensor or {})}, {"name": "y", "shape": [2]}]
    operators = [{"inputs": [0], "outputs": [1], **(operator or {})}]
    subgraph = {"tensors": tensors, "inputs": [0], "outputs": [1], "operators": operators}
    return {"version": 3, "opcodes": [{"short_code": 101}], "subgraphs": [subgraph],
            "buffers": [{}], **fields}


def refuse(path):
    print(compile_file(path, status=1).decode())


# CHECK: mlird.tensor = {max = array<f32: 6.000000e+00>, min = array<f32: -1.000000e+00>}
# CHECK-SAME: mlird.tensor_name = "a,b"
print(import_stably(encode("notes", model({"name": "a,b",
                                           "quantization": {"min": [-1], "max": [6]}}))))

# Old files name a fourth axis for a bias.
# CHECK: tensor<2x!quant.uniform<i32:f32:0, {1.000000e+00,2.000000e+00}>>
print(import_stably(encode("axis", model(
    {"element": 2, "quantization": {"scales": [1, 2], "zero_points": [0, 0], "axis": 3}}))))

# An abs of int32 needs version 5. What the file says is kept either way.
for version in (1, 5, 6):
    path = encode("version", model({"element": 2}, opcodes=[{"code": 101, "version": version}]))
    assert decode(export("kept", path))["opcodes"][0]["version"] == version
text = compile_file(encode("version", model(opcodes=[{"code": 101, "version": 2}])))
changed = write("changed.mlir", text.replace(b"xf32>", b"xi32>"))
assert decode(export("raised", changed))["opcodes"][0]["version"] == 5

# CHECK: dense<[1, 2]> : tensor<2xi32>
# CHECK-NEXT: "tfl.reshape"
print(import_stably(encode(
    "reshape", model(None, {"options_kind": 17, "options": {"sizes": [1, 2]}},
                     opcodes=[{"code": 22}]), ("Opaque {}", "Opaque { sizes: [int]; }"))))

# CHECK: tfl.metadata = {twice = "1"}
TWICE = [{"name": "twice", "buffer": 1}, {"name": "twice", "buffer": 2}]
print(import_stably(encode("blank", model(metadata=TWICE,
                                          buffers=[{}, {"bytes": [49]}, {"bytes": [0]}]))))

for bad in [
    # CHECK: unsupported TFLite ops: HASHTABLE{{$}}
    model(opcodes=[{"code": 136}, {"code": 9998}]),
    # CHECK: unsupported TFLite ops: number 9999
    model(opcodes=[{"code": 9999}]),
    # CHECK: tensors of type STRING
    model({"element": 5}),
    # CHECK: variable tensors other than the state of one recurrent op ('x')
    model({"is_variable": True}),
    # CHECK: blockwise
    model({"quantization": {"details_kind": 2}}),
    # CHECK: the numbers of scales, zero points and channels differ
    model({"element": 9, "quantization": {"scales": [1, 1, 1], "zero_points": [0, 0, 0]}}),
    # CHECK: unsupported TFLite feature: compressed weights
    model(metadata=[{"name": "COMPRESSION_METADATA"}]),
    # CHECK: truncated or damaged
    model(buffers=[{}, {"external_offset": 8, "external_size": 9999}]),
    # CHECK: an op names tensor 7, but its subgraph has 2
    model(None, {"inputs": [7]}),
    # CHECK: tensor 'y' is read before it has a value
    model(None, {"inputs": [1]}),
    # CHECK: tensor 'x' gets its value in two places
    model(None, {"outputs": [0]}),
]:
    refuse(encode("bad", bad))

# What changes no result stops only the export.
debug = model()
debug["subgraphs"][0]["debug_index"] = 0
for lossy in [
    # CHECK: would lose different metadata entries named 'twice'
    model(metadata=TWICE, buffers=[{}, {"bytes": [49]}, {"bytes": [50]}]),
    # CHECK: would lose metadata 'OfflineMemoryAllocation'
    model(metadata=[{"name": "OfflineMemoryAllocation"}]),
    # CHECK: would lose a metadata_buffer that names no buffer
    model(unnamed_metadata=[1]),
    # CHECK: would lose debug metadata;
    debug,
    # CHECK: would lose intermediate tensors of ABS, mutating_variable_inputs, these custom options
    model(None, {"mutated_inputs": [True], "intermediates": [1], "custom_options": [1]}),
    # CHECK: would lose a signature that leaves out an input or output
    model(signatures=[{"key": "main", "inputs": [{"name": "x"}]}]),
]:
    path = encode("lossy", lossy)
    lowered = compile_file(path, "-p", "tfl-to-linalg")
    assert b"math.absf" in lowered and b"not_kept" not in lowered
    print(compile_file(path, "--emit", "tflite", status=1).decode())
text = re.sub(rb"mlird.not_kept = \[.*?\], ", b"", compile_file(encode("debug", debug)))
export("accepted", write("accepted.mlir", text))

# The first converter marks the state of a recurrent op as mutated.
rnn = model({"shape": [1, 1]}, {"inputs": [0, 0, 0, 0, 2], "mutated_inputs": [False] * 4 + [True]},
            opcodes=[{"code": 35}])
rnn["subgraphs"][0]["tensors"].append({"shape": [1, 1], "is_variable": True})
import_stably(encode("mutated", rnn))

# CHECK: unsupported operators: tfl.custom(Own) (1)
path = encode("custom", model(opcodes=[{"code": 32, "custom_name": "Own"}]))
print(compile_file(path, "-p", "tfl-to-linalg", status=1).decode())

# CHECK: unknown field 0 of the options of ABS
refuse(encode("bad", model(None, {"options": {"new": 1}}), ("Opaque {}", "Opaque { new: int; }")))
# CHECK: unknown field 11 of a tensor
refuse(encode("bad", model({"new": 1}), ("buffer: uint;\n}", "buffer: uint; new: int; }")))
# CHECK: truncated or damaged
refuse(write("bad.tflite", encode("whole", model()).read_bytes()[:60]))
