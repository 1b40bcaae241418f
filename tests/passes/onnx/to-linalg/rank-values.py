# RUN: %python %s
"""Ranks that depend on a size or a condition, and branches that cannot be lowered."""

import itertools

import numpy as np

from onnx_suite import UNKNOWN, OnnxSuite

suite = OnnxSuite()
random = np.random.default_rng(0)
yes, no = np.bool_(True), np.bool_(False)


def floats(*shape):
    return random.normal(size=shape).astype(np.float32)


class Graph:
    """Writes nodes, whose results have no known type unless one is given."""

    def __init__(self, *types):
        self.types = {f"%x{index}": f"tensor<{type_}>" for index, type_ in enumerate(types)}
        self.inputs = list(self.types)
        self.text = ""

    def op(self, name, *inputs, attributes="", regions="", result=UNKNOWN):
        value = f"%{len(self.types)}"
        self.types[value] = result
        self.text += (f'{value} = "onnx.{name}"({", ".join(inputs)}) {regions} {{{attributes}}}'
                      f' : ({", ".join(self.types[x] for x in inputs)}) -> {result}\n')
        return value

    def ints(self, *values):
        type_ = f"tensor<{len(values)}xi64>"
        return self.op("Constant", attributes=f"value = dense<{list(values)}> : {type_}",
                       result=type_)

    def region(self, body, header=""):
        outer, self.text = self.text, ""
        values = body()
        values = [values] if isinstance(values, str) else values
        inner, self.text = self.text, outer
        types = ", ".join(self.types[x] for x in values)
        return f'{{{header}\n{inner}"onnx.Yield"({", ".join(values)}) : ({types}) -> ()\n}}'

    def choose(self, condition, then, otherwise, **options):
        regions = f"({self.region(then)}, {self.region(otherwise)})"
        return self.op("If", condition, regions=regions, **options)

    def squeeze(self, x, axis):
        """What PyTorch exports for x.squeeze(axis)."""
        size = self.op("Gather", self.op("Shape", x), self.ints(axis))
        return self.choose(self.op("Equal", size, self.ints(1)),
                           lambda: self.op("Squeeze", x, self.ints(axis)), lambda: x)

    def flat(self, x):
        return self.op("Reshape", x, self.ints(-1))

    def returns(self, *values):
        arguments = ", ".join(f"{x}: {self.types[x]}" for x in self.inputs)
        types = ", ".join(self.types[x] for x in values)
        return suite.function(
            f"({arguments}) -> ({types}) {{\n{self.text}return {', '.join(values)} : {types}\n}}")


# Every case of a Squeeze reaches the Transpose and the Shape with its own rank.
g = Graph("?x2x?x1x?xf32")
y = g.op("Transpose", g.op("Squeeze", "%x0"))
function = g.returns(g.flat(y), g.op("Shape", y))
for p, q, r in itertools.product((0, 1, 3), repeat=3):
    x = floats(p, 2, q, 1, r)
    function.gives(x, [x.squeeze().T.ravel(), np.int64(x.squeeze().T.shape)])

# The cases stay apart while a shape is in use, though its own rank is always 1.
g = Graph("?x?xf32")
shape = g.op("Shape", g.squeeze("%x0", 0))
function = g.returns(g.flat(g.op("Transpose", g.op("Reshape", g.op("Neg", "%x0"), shape))))
for x in floats(1, 3), floats(2, 3):
    function.gives(x, -x.T.ravel())

# The declared rank holds, whichever it is.
for rank, shapes in enumerate([[(1, 1)], [(1, 3), (2, 1)], [(2, 3)]]):
    g = Graph("?x?xf32")
    function = g.returns(g.op("Neg", g.op("Squeeze", "%x0"), result=f"tensor<{'?x' * rank}f32>"))
    for shape in (1, 1), (1, 3), (2, 1), (2, 3):
        x = floats(*shape)
        if shape in shapes:
            function.gives(x, -x.squeeze())
        else:
            function.aborts(x, f"declared with rank {rank}")

# A stale declared rank does no harm where the cases agree.
g = Graph("?xf32")
function = g.returns(g.op("Reshape", g.op("Squeeze", "%x0"), g.ints(-1), result="tensor<f32>"))
for x in floats(1), floats(2):
    function.gives(x, x)

# Only one case fits a later node.
g = Graph("?x4x?xf32", "4x3xf32")
function = g.returns(g.op("Gemm", g.squeeze("%x0", -1), "%x1"))
x, w = floats(2, 4, 1), floats(4, 3)
function.gives([x, w], x[..., 0] @ w).aborts([floats(2, 4, 2), w], "expected two matrices")

# A classifier's head takes the vector that is left of a batch of 1.
g = Graph("?x4x1xf32", "4x3xf32")
function = g.returns(g.op("Gemm", g.op("Squeeze", "%x0"), "%x1"))
for x in floats(1, 4, 1), floats(2, 4, 1):
    function.gives([x, w], x[..., 0] @ w)

# A branch fails for its shapes, or for its operator.
for name, message in ("Gemm", "expected two matrices"), ("Unheard", "unsupported operator"):
    g = Graph("i1", "2xf32")
    y = g.choose("%x0", lambda: g.op(name, "%x1", "%x1"), lambda: g.op("Neg", "%x1"))
    x = floats(2)
    g.returns(y).gives([no, x], -x).aborts([yes, x], message)

# Cases that start two regions deep, on a size that only exists there, meet outside.
g = Graph("i1", "i1", "?x?xf32")
y = g.choose("%x0",
             lambda: g.choose("%x1", lambda: g.squeeze(g.op("Tile", "%x2", g.ints(2, 1)), 1),
                              lambda: g.op("Unsqueeze", "%x2", g.ints(0))),
             lambda: g.op("Squeeze", "%x2"))
function = g.returns(g.flat(g.op("Transpose", y)), g.op("Shape", y))
for p, q, shape in itertools.product((yes, no), (yes, no), ((1, 1), (1, 3), (2, 1), (2, 3))):
    x = floats(*shape)
    y = np.tile(x, (2, 1)).squeeze() if p and q else x[None] if p else x.squeeze()
    function.gives([p, q, x], [y.T.ravel(), np.int64(y.shape)])

# Many squeezes of one size are two cases, and those that meet again do not add up.
g = Graph("?x2xf32")
parts = [g.squeeze(g.op("Neg", "%x0"), 0) for _ in range(20)]
y = g.flat(g.op("Concat", *parts, attributes="axis = -1 : si64"))
function = g.returns(y)
for x in floats(1, 2), floats(3, 2):
    function.gives(x, np.tile(-x, 20).ravel())
g = Graph("?xf32")
y = "%x0"
for _ in range(21):
    y = g.flat(g.op("Neg", g.op("Squeeze", y)))
function = g.returns(y)
for x in floats(1), floats(3):
    function.gives(x, -x)

# Each trip of a loop takes its own case.
g = Graph("i64", "i1", "?xf32")
g.types.update(dict.fromkeys(("%trip", "%go", "%state"), UNKNOWN))
body = g.region(
    lambda: ["%go", g.op("Concat", "%state", g.flat(g.op("Neg", g.op("Squeeze", "%state"))),
                         attributes="axis = 0 : si64")],
    f"^bb0(%trip: {UNKNOWN}, %go: {UNKNOWN}, %state: {UNKNOWN}):")
g.returns(g.op("Loop", *g.inputs, regions=f"({body})")).gives(
    [np.int64(2), yes, np.float32([3])], np.float32([3, -3, -3, 3]))

suite.run()
