# RUN: rm -rf %t && %python %s %t | FileCheck %s

import struct

import numpy as np

from onnx_writer import field, fields
from saved_model_checks import accept, check, refuse
from saved_model_writer import (BOOL, FLOAT, INT32, STRING, Type, callee, constant, function, node,
                                placeholder, port, saved_model, shape, signature, tensor)

X = placeholder("x", [2])
SERVE = {"serve": signature({"x": port("x:0", [2])}, {"y": port("y:0")})}
RELU = node("y", "Relu", ["x"], T=FLOAT)


def simple(*nodes, **options):
    return saved_model([X, *nodes], SERVE, **options)


def call(name):
    return node("y", "PartitionedCall", ["x"], f=callee(name), Tin=[FLOAT], Tout=[FLOAT])


# CHECK-LABEL: == ports
# CHECK:      func.func @serve(%arg0: tensor<?x2xf32> {tf_saved_model.index_path = ["a10"]},
# CHECK-SAME:   %arg1: tensor<2x2xf32> {tf_saved_model.index_path = ["a9"]})
# CHECK-SAME:   (tensor<*xi32> {{.*}}["shape"]}, tensor<?x2xf32> {{.*}}["z"]})
# CHECK-NEXT:   "tf.MatMul"(%arg0, %arg1)
# CHECK-SAME:     {grad_a = false, grad_b = false, transpose_a = false, transpose_b = true}
# CHECK-NEXT:   "tf.Shape"
# CHECK-NEXT:   return
# CHECK-NOT:  func.func
accept("ports", saved_model(
    [placeholder("p", [2, 2]), placeholder("q", [-1, 2]),
     node("shape", "Shape", ["product"], T=FLOAT),
     node("product", "MatMul", ["q", "p"], T=FLOAT, transpose_b=True,
          _output_shapes=[shape([-1, 2])]),
     node("unused", "StringJoin", ["nowhere"])],
    {"serve": signature({"a9": port("p:0", [2, 2]), "a10": port("q:0", [-1, 2])},
                        {"z": port("product:0"), "shape": port("shape:0", type=INT32)})},
    [function("unused", {}, [], {"nowhere": FLOAT})]))

# CHECK-LABEL: == constants
# CHECK: dense<[1, 2, 2, 2]> : tensor<4xi32>
# CHECK: dense<1.500000e+00> : tensor<100000x100000xf32>
# CHECK: dense<0> : tensor<3xi64>
# CHECK: dense<[-1, 5]> : tensor<2xi8>
# CHECK: dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf16>
# CHECK: dense<[false, true, true]> : tensor<3xi1>
# CHECK: dense<(1.000000e+00,2.000000e+00)> : tensor<2xcomplex<f32>>
# CHECK: dense<["a", "b", "b"]> : tensor<3x!tf_type.string>
# CHECK: dense<> : tensor<0xf32>
# CHECK: dense_resource<weights_0> : tensor<1025xi8>
CONSTANTS = [
    (INT32, [4], fields(7, [1, 2])),
    (FLOAT, [100000, 100000], field(5, 1.5)),
    (Type(9), [3], b""),
    (Type(6), [2], fields(7, [-1, 5])),
    (Type(19), [2], fields(13, [0x3C00, 0xC000])),
    (BOOL, [3], field(11, b"\0\1")),
    (Type(8), [2], field(9, struct.pack("<2f", 1, 2))),
    (STRING, [3], fields(8, ["a", "b"])),
    (FLOAT, [0], b""),
    (Type(6), [1025], field(4, bytes(n % 7 for n in range(1025)))),
]
accept("constants", saved_model(
    [node(f"c{n}", "Const", dtype=each[0], value=tensor(*each))
     for n, each in enumerate(CONSTANTS)],
    {"serve": signature({}, {f"c{n}": port(f"c{n}") for n in range(len(CONSTANTS))})}))

# Functions name outputs, and a signature may feed any tensor.
check("functions", saved_model(
    [placeholder("unfed", [4]), node("x", "Neg", ["unfed"], T=FLOAT),
     constant("yes", True), node("flag", "PlaceholderWithDefault", ["yes"], dtype=BOOL),
     node("y", "StatelessIf", ["flag", "x"], Tin=[FLOAT], Tout=[FLOAT, INT32],
          then_branch=callee("parts"), else_branch=callee("parts")),
     node("z", "twice", ["y"])],
    {"serve": signature({"x": port("x:0", [4])},
                        {"half": port("z:0"), "best": port("y:1", type=INT32)})},
    [function("parts", {"v": FLOAT},
              [constant("axis", 0), constant("k", 1),
               node("split", "Split", ["axis:output:0", "v"], T=FLOAT, num_split=2),
               node("top", "TopKV2", ["v", "k:output:0"], T=FLOAT)],
              {"split:output:1": FLOAT, "top:indices:0": INT32}),
     function("twice", {"v": FLOAT}, [node("sum", "AddV2", ["v", "v"], T=FLOAT)],
              {"sum:z:0": FLOAT})]),
    {}, {"x": np.float32([1, 9, 3, 4])}, {"half": [6, 8], "best": [1]})

# CHECK-LABEL: == tags
# CHECK: "tf.Relu"
accept("tags", simple(node("y", "Neg", ["x"], T=FLOAT), tags=["serve", "gpu"]) + simple(RELU)
       + simple(tags=["train"]))

# Neither mlird nor the model defines these ops.
# CHECK-LABEL: == unknown-ops
# CHECK: error: unsupported operators: tf.Novel (1), tf.Other (1)
# CHECK: in 'n@inner': note: first use of tf.Novel
refuse("unknown-ops", simple(
    node("pair", "Other", ["x"], T=INT32),
    node("y", "PartitionedCall", ["pair:1"], f=callee("inner"), Tin=[FLOAT], Tout=[BOOL]),
    functions=[function("inner", {"v": FLOAT}, [node("n", "Novel", ["v"])], {"n:out:3": BOOL})],
), pipeline="lower-to-linalg")

# CHECK-LABEL: == own-definition
# CHECK: "tf.Novel"(%arg0) {gain = 7 : i64, kind = f32} : (tensor<2xf32>) -> tensor<*xi1>
NOVEL = (field(1, "Novel") + field(3, field(1, "out") + field(3, BOOL.number))
         + field(4, field(1, "gain") + field(3, field(3, 7))))
accept("own-definition", simple(node("y", "Novel", ["x"], kind=FLOAT),
                                extra=field(1, field(2, field(1, NOVEL)))))

# CHECK: cut/saved_model.pb: error: the SavedModel's graph is truncated: it ends after 40 bytes
refuse("cut", simple(RELU)[:40])
# CHECK: unsigned/saved_model.pb: error: the SavedModel has no signature; save it with
refuse("unsigned", saved_model([X], {"__saved_model_init_op": b""}))
# CHECK: error: none of the SavedModel's 2 graphs has the tag 'serve'
refuse("untagged", simple(RELU, tags=["train"]) + simple(RELU, tags=["eval"]))
# CHECK: error: 'x' of signature 'serve' is a sparse or composite tensor
refuse("sparse", saved_model([X], {"serve": signature({"x": field(4, b"")}, {})}))
# CHECK: in 'other': error: a signature needs this placeholder
refuse("unfed", simple(placeholder("other", [2]), node("y", "Relu", ["other"], T=FLOAT)))
# CHECK: in 'y': error: the graph is damaged: it has no node 'lost'
refuse("lost-node", simple(node("y", "Relu", ["lost"], T=FLOAT)))
# CHECK: in 'y': error: the graph is damaged: it has no tensor 'r:1'
refuse("lost-output", simple(node("r", "Relu", ["x"], T=FLOAT), node("y", "Neg", ["r:1"], T=FLOAT)))
# CHECK: in 'y': error: the graph is damaged: this node depends on itself
refuse("cycle", simple(node("y", "Relu", ["x", "^y"], T=FLOAT)))
# CHECK: in 'y': error: the graph is damaged: Neg lacks the attribute 'T'
refuse("untyped", simple(node("y", "Neg", ["x"])))
# CHECK: in 'y': error: {{.*}}requires attribute 'f'
refuse("lost-function", simple(call("lost")))
# CHECK: error: the signatures have more than the limit of 20000000 nodes, inputs and outputs
refuse("many-outputs", simple(node("y", "Unpack", ["x"], T=FLOAT, num=2**40)))
# CHECK: error: attribute 'value': the data of a constant does not fit its type
refuse("short", simple(node("y", "Const", dtype=FLOAT, value=tensor(FLOAT, [2], field(4, b"abc")))))
# CHECK: error: attribute 'value': the constants that repeat their last element would take more
refuse("huge", simple(node("y", "Const", dtype=INT32,
                           value=tensor(INT32, [2**40], fields(7, [1, 2])))))
