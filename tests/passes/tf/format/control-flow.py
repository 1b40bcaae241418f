# RUN: rm -rf %t && %python %s %t | FileCheck %s
# TensorFlow 1's control flow, with the nodes that tf.cond and tf.while_loop make.

import numpy as np

from saved_model_checks import check, refuse
from saved_model_writer import (BOOL, FLOAT, INT32, checkpoint, constant, node, placeholder, port,
                                restore, saved_model, shape, signature, variable)


def op(name, kind, *inputs, **attributes):
    return node(name, kind, inputs, T=FLOAT, **attributes)


def model(nodes, outputs=("y",)):
    ports = {"x": port("x", []), "p": port("p", [], BOOL)}
    return saved_model([placeholder("x", []), placeholder("p", [], BOOL), *nodes],
                       {"serve": signature(ports, {name: port(name) for name in outputs})})


# y = cond(p, (count += 1; x + 10), x), and then z = cond(p, -y, y * y).
BRANCHES = model([
    variable("count", [], op="VariableV2"), *restore({"count": "count"}, assign="Assign"),
    node("pivots", "Switch", ["p", "p"], T=BOOL), node("then", "Identity", ["pivots:1"], T=BOOL),
    node("id", "Identity", ["p"], T=BOOL),
    constant("one", 1.0, ["^then"]), constant("ten", 10.0, ["^then"]),
    op("count/in", "RefSwitch", "count", "id"), op("step", "AssignAdd", "count/in:1", "one"),
    op("x/in", "Switch", "x", "id"), op("sum", "AddV2", "x/in:1", "ten", "^step"),
    op("y", "Merge", "x/in:0", "sum"),
    op("y/in", "Switch", "y", "p"), op("minus", "Neg", "y/in:1"), op("square", "Square", "y/in"),
    op("z", "Merge", "minus", "square"),
], ["count", "y", "z"])
COUNT = checkpoint({"count": np.array(5, np.float32)})
check("taken", BRANCHES, COUNT, {"x": np.float32(3), "p": True}, {"count": 6, "y": 13, "z": -13})
check("skipped", BRANCHES, COUNT, {"x": np.float32(3), "p": False}, {"count": 5, "y": 3, "z": 9})

# i, y = 0, 1; while i < x: i, y = i + 1, (y + y if i < 2 else y + x)
LOOP = [
    constant("zero", 0.0), constant("one", 1.0),
    op("x/enter", "Enter", "x", frame_name="loop", is_constant=True),
    op("i/enter", "Enter", "zero", frame_name="loop"), op("i/merge", "Merge", "i/enter", "i/next"),
    op("y/enter", "Enter", "one", frame_name="loop"), op("y/merge", "Merge", "y/enter", "y/next"),
    op("less", "Less", "i/merge", "x/enter"), node("go", "LoopCond", ["less"]),
    op("i/switch", "Switch", "i/merge", "go"), op("y/switch", "Switch", "y/merge", "go"),
    op("i", "Identity", "i/switch:1"), constant("step", 1.0, ["^i"]), constant("two", 2.0, ["^i"]),
    op("i/sum", "AddV2", "i", "step"), op("i/next", "NextIteration", "i/sum"),
    op("early", "Less", "i", "two"),
    op("y/in", "Switch", "y/switch:1", "early"), op("x/in", "Switch", "x/enter", "early"),
    op("doubled", "AddV2", "y/in:1", "y/in:1"), op("added", "AddV2", "y/in:0", "x/in:0"),
    op("y/new", "Merge", "added", "doubled"), op("y/next", "NextIteration", "y/new"),
    op("y", "Exit", "y/switch"),
]
check("loop", model(LOOP), {}, {"x": np.float32(5)}, {"y": 19})
check("no-trips", model(LOOP), {}, {"x": np.float32(0)}, {"y": 1})

# The loop also writes each y to an array, of which item 3 is read.
ARRAY = [
    constant("size", 5), constant("three", 3),
    node("array", "TensorArrayV3", ["size"], dtype=FLOAT, element_shape=shape([])),
    op("handle", "Enter", "array:0", frame_name="loop", is_constant=True),
    op("a/enter", "Enter", "array:1", frame_name="loop"),
    op("a/merge", "Merge", "a/enter", "a/next"), op("a/switch", "Switch", "a/merge", "go"),
    op("a", "Identity", "a/switch:1"), node("index", "Cast", ["i"], DstT=INT32),
    op("write", "TensorArrayWriteV3", "handle", "index", "y/new", "a"),
    op("a/next", "NextIteration", "write"), op("a/exit", "Exit", "a/switch"),
    node("item", "TensorArrayReadV3", ["array", "three", "a/exit"], dtype=FLOAT),
]
check("array", model(LOOP + ARRAY, ["item"]), {}, {"x": np.float32(5)}, {"item": 14})

# CHECK: in 'stale': error: this NoOp uses a TensorArray in a way that a tensor list cannot express
refuse("stale-flow", model([
    *ARRAY[:3], op("write", "TensorArrayWriteV3", "array", "three", "x", "array:1"),
    node("stale", "NoOp", ["^write"]),
    node("y", "TensorArrayReadV3", ["array", "three", "array:1", "^stale"], dtype=FLOAT)]))
# CHECK: in 'y': error: this Neg is part of TensorFlow 1 control flow that is not a plain tf.cond
refuse("dead-output", model([op("in", "Switch", "x", "p"), op("y", "Neg", "in:1")]))
# CHECK: in 'both': error: this AddV2 is part of TensorFlow 1 control flow
refuse("both-sides", model([op("in", "Switch", "x", "p"), op("both", "AddV2", "in:0", "in:1"),
                            op("y", "Merge", "both", "in:1")]))
# CHECK: in 'y': error: this Merge is part of TensorFlow 1 control flow
refuse("two-predicates", model([
    node("q", "LogicalNot", ["p"]), op("a", "Switch", "x", "p"), op("b", "Switch", "x", "q"),
    op("y", "Merge", "a:0", "b:1")]))
# CHECK: in 'y': error: this Merge is part of TensorFlow 1 control flow
refuse("race", model([op("minus", "Neg", "x"), op("y", "Merge", "x", "minus")]))
# CHECK: in 'i': error: this Identity is part of TensorFlow 1 control flow
refuse("leaves-loop", model(LOOP, ["i"]))
