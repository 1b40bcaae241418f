# RUN: rm -rf %t && %python %s %t | FileCheck %s

import struct

import numpy as np

from onnx_writer import field, fields, varint
from saved_model_checks import accept, check, refuse
from saved_model_writer import (BOOL, DEBUG_INFO, FLOAT, INDEX, RESOURCE, TYPES, callee, checkpoint,
                                checksum, constant, entries, function, node, object_graph,
                                placeholder, port, restore, saved_model, signature, variable)

# The check value of CRC-32C is 0xE3069283.
assert checksum(b"123456789") == struct.pack("<I", 0xC78AB0E5)

GRID = np.arange(70 * 20, dtype=np.float32).reshape(70, 20)
SHARD = "variables/variables.data-00000-of-00001"
FROM_OBJECTS = field(7, b"")


def reading(arrays, keys=None, slices={}, extra=b""):
    """A model that returns variables of the arrays' types."""
    nodes = restore(keys or {name: name for name in arrays}, slices)
    for name, array in arrays.items():
        nodes += [variable(name, array.shape, TYPES[array.dtype]),
                  node(f"{name}/read", "ReadVariableOp", [name], dtype=TYPES[array.dtype])]
    outputs = {name: port(f"{name}/read") for name in arrays}
    return saved_model(nodes, {"serve": signature({}, outputs)}, extra=extra)


KINDS = {str(kind): np.array([[1, 0, 3]], kind) for kind in TYPES} | {"grid": GRID}
check("types", reading(KINDS), checkpoint(KINDS, shards=3), {}, KINDS)

# The slices of the checkpoint are not those of the variables.
PARTS = {"all": GRID, "rows": GRID[65:], "box": GRID[60:68, 3:9]}
CUTS = [[(0, 65), (0, 5)], [(0, 65), (5, 15)], [(65, 5), (0, -1)]]
check("slices", reading(PARTS, dict.fromkeys(PARTS, "grid"),
                        {"rows": "70 20 65,5:-", "box": "70 20 60,8:3,6"}),
      checkpoint({"grid": GRID}, shards=2, slices={"grid": CUTS}), {}, PARTS)

# A user of a reference sees the assignments that it waits for, and so does a fetch.
check("references", saved_model(
    [variable("v", [2], op="VariableV2"), *restore({"v": "v"}, assign="Assign"),
     node("v/read", "Identity", ["v"], T=FLOAT), constant("one", [1.0, 1.0]),
     node("after", "Neg", ["v/read", "^step"], T=FLOAT),
     node("step", "AssignAdd", ["v", "one", "^before"], T=FLOAT),
     node("before", "Neg", ["v/read"], T=FLOAT),
     node("never", "AssignSub", ["v", "one"], T=FLOAT)],
    {"serve": signature({}, {name: port(name) for name in ("after", "before", "v")})}),
    checkpoint({"v": np.float32([3, 4])}), {}, {"before": [-3, -4], "after": [-4, -5], "v": [4, 5]})

# Two handles share a name. The init op also sets up a table that no signature uses.
LOCAL = [variable("local", [], shared_name="n"), variable("alias", [], shared_name="n"),
         constant("seven", 7.0), node("set", "AssignVariableOp", ["local", "seven"]),
         node("table", "HashTableV2"), node("fill", "LookupTableImportV2", ["table"]),
         node("init", "NoOp", ["^fill", "^set"]),
         node("y", "ReadVariableOp", ["alias"], dtype=FLOAT)]
GIVES_Y = {"serve": signature({}, {"y": port("y")})}
INIT = {"__saved_model_init_op": signature({}, {"__saved_model_init_op": port("init")})}
check("init-op", saved_model(LOCAL, GIVES_Y | INIT), {}, {}, {"y": 7})
check("legacy-init-op", saved_model(LOCAL, GIVES_Y, extra=entries(
    4, {"legacy_init_op": field(1, field(1, "init"))})), {}, {}, {"y": 7})

# A function runs its control results, and no other node that nothing needs.
check("control-results", saved_model(
    [variable("v", []), *restore({"v": "v"}),
     node("y", "StatefulPartitionedCall", ["v"], f=callee("f"), Tin=[RESOURCE], Tout=[]),
     node("z", "ReadVariableOp", ["v", "^y"], dtype=FLOAT)],
    {"serve": signature({}, {"z": port("z")})},
    [function("f", {"h": RESOURCE},
              [constant("two", 2.0), node("add", "AssignAddVariableOp", ["h", "two:output:0"]),
               node("dead", "AssignVariableOp", ["h", "two:output:0"])], {}, ["add"])]),
    checkpoint({"v": np.array(1, np.float32)}), {}, {"z": 3})

# CHECK-LABEL: == names
# CHECK: sym_name = "dense.kernel", {{.*}} dense_resource<weights_0>
# CHECK-SAME: exported_names = ["dense.kernel", "_kernel", "weights.0"]
OBJECTS = object_graph([{"weights": 1, "dense": 2, "_kernel": 3}, {"0": 3}, {"kernel": 3}, "key"])
accept("names", reading({"Variable": GRID}, {"Variable": "key"}, extra=FROM_OBJECTS),
       checkpoint({"key": GRID, **OBJECTS}))

PICKS = saved_model(
    [variable("v0", [], shared_name="w"), variable("v1", [], shared_name="w"),
     *restore({"v0": "k0", "v1": "k1"}), placeholder("flag", [], BOOL),
     node("y", "StatefulPartitionedCall", ["flag", "v0", "v1"], f=callee("f"), Tout=[FLOAT])],
    {"serve": signature({"flag": port("flag", [], BOOL)}, {"y": port("y")})},
    [function("f", {"flag": BOOL, "p": RESOURCE, "q": RESOURCE},
              [node("cond", "If", ["flag", "p", "q"], Tout=[RESOURCE], then_branch=callee("p"),
                    else_branch=callee("q")),
               node("read", "ReadVariableOp", ["cond:output:0"], dtype=FLOAT)],
              {"read:value:0": FLOAT}),
     *(function(name, {"p": RESOURCE, "q": RESOURCE}, [], {name: RESOURCE}) for name in "pq")],
    extra=FROM_OBJECTS)
TWO = checkpoint({"k0": np.zeros((), np.float32), "k1": np.ones((), np.float32),
                  **object_graph([{"right": 1, "left": 2}, "k0", "k1"])})

# CHECK-LABEL: == ambiguous
# CHECK: in 'read@f': error: cannot prove {{.*}} potential global tensors: 'left', 'right'
# CHECK: in 'v1': note: 'left' is defined here
# CHECK: in 'cond@f': note: their handles meet at this 'tf.If'
refuse("ambiguous", PICKS, TWO, "tf-lower-globals")


def identifier(number, value):
    return varint(number << 3 | 1) + struct.pack("<Q", value)


# From the outermost to the innermost.
FRAMES = [field(1, 0) + field(2, 30), field(1, 0) + field(2, 12), field(1, 1) + field(2, 99)]
SOURCES = fields(1, ["model.py", "/lib/tensorflow/python/ops/gen.py"])
TRACES = {
    "listed": entries(2, {"read@f": fields(1, reversed(FRAMES))}),
    "by-id": (fields(4, (identifier(1, n) + field(2, frame) for n, frame in enumerate(FRAMES)))
              + field(6, identifier(1, 5) + field(2, field(2, struct.pack("<3Q", 0, 1, 2))))
              + field(5, field(1, "read@f") + identifier(2, 5))),
}
# CHECK-LABEL: == listed
# CHECK: model.py:12:1: error: cannot prove
# CHECK: 'read@f'
# CHECK-LABEL: == by-id
# CHECK: model.py:12:1: error: cannot prove
for form, traces in TRACES.items():
    refuse(form, PICKS, TWO | {DEBUG_INFO: SOURCES + traces}, "tf-lower-globals")

W = {"w": np.float32([1, 2, 3])}
MODEL, FILES = reading(W), checkpoint(W | {"x": np.float32([4])})


def flipped(path, position):
    content = bytearray(FILES[path])
    content[position] ^= 1
    return FILES | {path: bytes(content)}


# CHECK: bare/variables/variables.index: error: this file of the SavedModel's variables is missing
refuse("bare", MODEL)
# CHECK: shard/variables/variables.data-00001-of-00002: error: this file {{.*}} is missing
refuse("shard", MODEL, {path: content for path, content in checkpoint(W, shards=2).items()
                        if "00001-of" not in path})
# CHECK: data-00000-of-00001: error: the file is truncated: it has 9 bytes, but tensor 'w' ends at
refuse("cut-data", MODEL, FILES | {SHARD: FILES[SHARD][:9]})
# CHECK: data-00000-of-00001: error: the data of tensor 'w' has a wrong checksum
refuse("flipped-data", MODEL, flipped(SHARD, 5))
# CHECK: data-00000-of-00001: error: the data of tensor 'x' has a wrong checksum
refuse("flipped-unused", MODEL, flipped(SHARD, -1))
# CHECK: data-00000-of-00001: error: this is a Git LFS pointer
refuse("pointer", MODEL, FILES | {SHARD: b"version https://git-lfs.github.com/spec/v1"})
# CHECK: variables.index: error: the file is truncated, or is not the index of a checkpoint
refuse("cut-index", MODEL, FILES | {INDEX: FILES[INDEX][:-1]})
# CHECK: variables.index: error: the file is damaged: the block at byte 0 has a wrong checksum
refuse("flipped-index", MODEL, flipped(INDEX, 9))
# CHECK: variables.index: error: the checkpoint has no tensor 'w'
refuse("other-keys", MODEL, checkpoint({"v": W["w"]}))
# CHECK: in 'w': error: the variable is {{.*}}3xf32{{.*}}, but 'w' in variables/variables.index is
refuse("other-shape", MODEL, checkpoint({"w": np.float32([1, 2])}))
# CHECK: variables.index: error: the slices of tensor 'w' overlap or leave a gap
refuse("overlap", MODEL, checkpoint(W, slices={"w": [[(0, 2)], [(1, 1)]]}))
# CHECK: in 'w': error: the model does not restore this variable from one tensor
refuse("computed", saved_model(
    [variable("w", [3]), *restore({"w": "w"}, assign="AssignAddVariableOp"),
     node("y", "ReadVariableOp", ["w"], dtype=FLOAT)], GIVES_Y), FILES)
