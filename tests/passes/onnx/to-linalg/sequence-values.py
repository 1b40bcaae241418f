# RUN: %python %s
"""Sequences and optionals. sequence-programs.py combines the operators at random."""

import numpy as np

from onnx_suite import OnnxSuite
from onnx_text import Writer
from value_suite import lower

suite, w = OnnxSuite(), Writer()
node, i64 = w.node, np.int64
x = np.arange(30, dtype=np.float32).reshape(2, 5, 3)
v, yes, no = np.float32([1, 2]), np.bool_(True), np.bool_(False)


def function(*types):
    return lambda body: suite.function(w.function(types, body))


def at(sequence, position):
    return node("SequenceAt", sequence, position)


def describe(sequence, position):
    return [node("SequenceLength", sequence), at(sequence, position),
            node("ConcatFromSequence", sequence, axis=1)]


for shape in "2x5x3xf32", "?x?x?xf32":
    for split in [], [1]:
        @function(shape, "i32")
        def unbind(x, i):
            s = node("SplitToSequence", x, *split, axis=-2, keepdims=0)
            return [at(s, i), node("ConcatFromSequence", s, axis=-1, new_axis=1)]

        unbind.gives([x, np.int32(-2)], [x[:, 3], x.transpose(0, 2, 1)])
        for outside in 5, -6:
            unbind.aborts([x, np.int32(outside)], "is outside the list")

    @function(shape, "i64")
    def chunks(x, size):
        return describe(node("SplitToSequence", x, size, axis=1), -1)

    chunks.gives([x, i64(2)], [i64(3), x[:, 4:], x]).gives([x, i64(2**63 - 1)], [i64(1), x, x])
    chunks.aborts([x, i64(0)], "cannot split into parts")

    for sizes_type in "3xi64", "?xi64":
        @function(shape, sizes_type, "i64")
        def uneven(x, sizes, i):
            return describe(node("SplitToSequence", x, sizes, axis=1, keepdims=0), i)

        uneven.gives([x, i64([1, 4, 0]), i64(1)], [i64(3), x[:, 1:], x])
        uneven.gives([x, i64([1, 4, 0]), i64(2)], [i64(3), x[:, 5:], x])
        for wrong in [1, 1, 1], [6, -1, 0]:
            uneven.aborts([x, i64(wrong), i64(0)], "do not split axis 1")


@function("?xi64", "?x?x?xf32")
def repeat_interleave(counts, x):
    """As PyTorch exports it. Expand needs to know that each count is a vector of one."""
    ones = node("ConstantOfShape", node("Shape", counts), value=i64([1]))
    counts, rows = node("SplitToSequence", counts, ones), node("SplitToSequence", x, ones)
    repeated = w.loop(node("SequenceLength", rows), [node("SequenceEmpty")], lambda i, s: node(
        "SequenceInsert", s,
        node("Expand", at(rows, i), node("Concat", at(counts, i), [1, 1], axis=0))))
    return node("ConcatFromSequence", repeated, axis=0)


repeat_interleave.gives([i64([3, 2]), x], x.repeat([3, 2], 0))
repeat_interleave.gives([i64([0, 1]), x], x[1:]).aborts([i64([1, 1, 1]), x], "do not split")


@function("i64", "?xf32")
def stacked(n, v):
    """Long enough to grow several times. Each item comes from the one before."""
    s, scanned = w.loop(n, [node("SequenceConstruct", v)], lambda i, s: [
        node("SequenceInsert", s, node("Add", at(s, -1), v)), at(s, i)], scans=1)
    return [node("ConcatFromSequence", node("SequenceErase", s), axis=0, new_axis=1), scanned]


stacked.gives([i64(1000), v], [np.outer(np.arange(1, 1001, dtype=np.float32), v)] * 2)
stacked.aborts([i64(0), v], "the sequence is empty")


@function("?xf32", "?xf32", "i64")
def mismatched(u, v, i):
    s = node("SequenceInsert", node("SequenceConstruct", u), v, i)
    return node("ConcatFromSequence", s, axis=0, new_axis=1)


mismatched.gives([v, -v, i64(-1)], np.stack([-v, v]))
mismatched.aborts([v, v[:1], i64(0)], "expected the shape").aborts([v, v, i64(2)], "cannot insert")


@function("i64", "2xf32", "f32")
def two_ranks(n, v, step):
    """A sequence that keeps its length may hold any ranks, also in a loop."""
    s = w.loop(n, [node("SequenceConstruct", v, step)], lambda i, s: node(
        "SequenceConstruct", node("Add", at(s, 0), at(s, 1)), at(s, 1)))
    return at(node("Identity", s), 0)


two_ranks.gives([i64(3), v, np.float32(2)], v + 6)


@function("2xf32")
def growing_rank(v):
    """The length of the sequence decides a rank, as in PyTorch's export of as_strided."""
    def trip(i, y, ones):
        ones = node("SequenceInsert", ones, [1])
        shape = node("Concat", [2], node("ConcatFromSequence", ones, axis=0), axis=0)
        return [node("Reshape", y, shape), ones, i]

    y, _, trips = w.loop(3, [v, node("SequenceEmpty")], trip, scans=1)
    return [y, trips]


growing_rank.gives(v, [v.reshape(2, 1, 1, 1), np.arange(3)])


@function("?xui8", "?xui8", "ui8")
def mapped(u, v, bound):
    inputs = [node("SplitToSequence", u), node("SplitToSequence", v), bound]
    results = w.map(inputs, lambda p, q, r: [node("Max", p, q), node("Less", p, r)], results=2)
    return [node("ConcatFromSequence", s, axis=0) for s in results]


mapped.gives([np.uint8([200, 1]), np.uint8([3, 4]), np.uint8(9)],
             [np.uint8([200, 4]), np.bool_([False, True])])
mapped.aborts([np.uint8([1]), np.uint8([3, 4]), np.uint8(9)], "differ in length")


@function("i1", "i1", "?xf32")
def maybe(is_given, is_read, v):
    optional = w.branch(is_given, lambda: node("Optional", v), lambda: node("Optional"))
    return [node("OptionalHasElement", optional), node("OptionalHasElement"),
            w.branch(is_read, lambda: node("OptionalGetElement", optional), lambda: node("Neg", v))]


maybe.gives([yes, yes, v], [yes, no, v]).gives([no, no, v], [no, no, -v])
maybe.aborts([no, yes, v], "the optional is empty")


@function("i64", "2xf32")
def starts_absent(n, v):
    def trip(i, optional):
        return node("SequenceInsert", w.branch(
            node("OptionalHasElement", optional), lambda: node("OptionalGetElement", optional),
            lambda: node("SequenceConstruct", node("Neg", v))), v)

    s = node("OptionalGetElement", w.loop(n, [node("Optional")], trip))
    return node("ConcatFromSequence", s, axis=0)


starts_absent.gives([i64(2), v], np.concatenate([-v, v, v]))
starts_absent.aborts([i64(0), v], "the optional is empty")
suite.run()


def shuffle(u, v):
    s = node("SequenceInsert", node("SequenceConstruct", u, u), v, 1)
    return at(node("SequenceErase", s, 0), node("Sub", node("SequenceLength", s), 3))


# Known positions leave nothing to run.
text = lower("func.func @f" + w.function(["?xf32", "?x?xf32"], shuffle))
assert text.splitlines()[2].split()[:2] == ["return", "%arg1"], text
