# RUN: %python %s %t | FileCheck %s
"""Files that flatc wrote: what is kept, and what is refused."""

import zipfile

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
    # CHECK: different metadata entries named 'twice'
    model(metadata=TWICE, buffers=[{}, {"bytes": [49]}, {"bytes": [50]}]),
    # CHECK: unsupported TFLite ops: VAR_HANDLE, number 9999
    model(opcodes=[{"code": 142}, {"code": 9999}]),
    # CHECK: unsupported TFLite feature: sparsity
    model({"sparsity": {}}),
    # CHECK: tensors of type STRING
    model({"element": 5}),
    # CHECK: variable tensors other than the state of one recurrent op ('x')
    model({"is_variable": True}),
    # CHECK: blockwise
    model({"quantization": {"details_kind": 2}}),
    # CHECK: the numbers of scales, zero points and channels differ
    model({"element": 9, "quantization": {"scales": [1, 1, 1], "zero_points": [0, 0, 0]}}),
    # CHECK: metadata 'OfflineMemoryAllocation'
    model(metadata=[{"name": "OfflineMemoryAllocation"}]),
    # CHECK: an op names tensor 7, but its subgraph has 2
    model(None, {"inputs": [7]}),
    # CHECK: tensor 'y' is read before it has a value
    model(None, {"inputs": [1]}),
    # CHECK: tensor 'x' gets its value in two places
    model(None, {"outputs": [0]}),
]:
    refuse(encode("bad", bad))

# CHECK: unknown field 0 of the options of ABS
refuse(encode("bad", model(None, {"options": {"new": 1}}), ("Opaque {}", "Opaque { new: int; }")))
# CHECK: unknown field 11 of a tensor
refuse(encode("bad", model({"new": 1}), ("buffer: uint;\n}", "buffer: uint; new: int; }")))
# CHECK: truncated or damaged
refuse(write("bad.tflite", encode("whole", model()).read_bytes()[:60]))

# CHECK: a zip of associated files
path = encode("zipped", model())
with zipfile.ZipFile(path, "a") as archive:
    archive.writestr("labels.txt", "cat\ndog\n")
refuse(path)
