# RUN: %python %s
"""Random chains of builders over partly dynamic shapes give what numpy gives."""

import random
import sys

import numpy as np

from mlir_text import dense, tensor_type
from onnx_suite import UNKNOWN
from value_suite import Suite


class Chain:
    """Builds a function and computes its value, side by side."""

    def __init__(self, rng):
        self.rng, self.lines, self.types = rng, [], {}
        shape = rng.choices((0, 1, 2, 3, 4), (1, 6, 6, 4, 4), k=rng.randint(0, 4))
        self.input = np.arange(np.prod(shape), dtype=np.int32).reshape(shape) * 7 % 23
        self.input = self.array = np.asarray(self.input, np.int32)
        sizes = "".join(rng.choice(("?x", f"{size}x")) for size in shape)
        self.value, self.types["%x"] = "%x", f"tensor<{sizes}i32>"
        if rng.random() < 0.2:
            self.value = self.constant(self.input)

    def op(self, name, *operands, attributes="", type=UNKNOWN):
        result = f"%{len(self.lines)}"
        self.types[result] = type
        signature = f"({', '.join(self.types[x] for x in operands)}) -> {type}"
        self.lines.append(
            f'{result} = "onnx.{name}"({", ".join(operands)}) {{{attributes}}} : {signature}'
        )
        return result

    def constant(self, array):
        return self.op("Constant", attributes=f"value = {dense(array)}", type=tensor_type(array))

    def integers(self, *values):
        return self.constant(np.array(values, np.int64))

    def apply(self, array, name, *operands, attributes=""):
        self.value = self.op(name, self.value, *operands, attributes=attributes)
        self.array = np.asarray(array)

    def axis(self):
        return self.rng.randrange(-self.array.ndim, self.array.ndim)

    def reshape(self):
        """Regroups the sizes, each given as a number, a product of Shape's, or -1."""
        shape, rank = self.array.shape, self.array.ndim
        cuts = sorted(self.rng.choices(range(rank + 1), k=self.rng.randint(0, 3)))
        parts = []
        for start, end in zip([0, *cuts], [*cuts, rank]):
            size = int(np.prod(shape[start:end]))
            if self.rng.random() < 0.6:
                sizes = self.op("Shape", self.value, attributes=f"start = {start}, end = {end}")
                parts.append((size, self.op("ReduceProd", sizes)))
            else:
                factors = (2, size // 2) if size % 2 == 0 else (size,)
                parts += [(factor, self.integers(factor)) for factor in factors]
        if self.rng.random() < 0.3:
            self.rng.shuffle(parts)
        sizes, values = map(list, zip(*parts))
        if self.array.size and self.rng.random() < 0.5:
            values[self.rng.randrange(len(values))] = self.integers(-1)
        target = self.op("Concat", *values, attributes="axis = 0")
        self.apply(self.array.reshape(sizes), "Reshape", target, attributes="allowzero = 1")

    def transpose(self):
        order = self.rng.sample(range(self.array.ndim), self.array.ndim)
        self.apply(self.array.transpose(order), "Transpose", attributes=f"perm = {order}")

    def slice(self):
        axis, step = self.axis(), self.rng.choice((1, 1, 2, -1, -2))
        start, end = self.rng.choice(((0, 9), (1, 9), (0, -1), (0, 1)) if step > 0 else ((9, -9),))
        kept = np.arange(self.array.shape[axis])[start:end:step]
        lists = [self.integers(value) for value in (start, end, axis, step)]
        if self.array.shape[axis] < 9:
            self.apply(self.array.take(kept, axis), "Slice", *lists)

    def concat(self):
        axis, negated = self.axis(), self.op("Neg", self.value)
        joined = np.concatenate([self.array, -self.array], axis)
        self.apply(joined, "Concat", negated, attributes=f"axis = {axis}")

    def reduce(self):
        axis = self.axis()
        total = self.array.sum(axis, dtype=np.int32)
        self.apply(total, "ReduceSum", self.integers(axis), attributes="keepdims = 0")

    def broadcast(self):
        axis = self.axis()
        total = self.op("ReduceSum", self.value, self.integers(axis))
        self.apply(self.array - self.array.sum(axis, np.int32, keepdims=True), "Sub", total)

    def text(self):
        body = "\n  ".join(self.lines)
        return f"(%x: {self.types['%x']}) -> !T {{\n  {body}\n  return {self.value} : !T\n}}"


rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
suite = Suite()
for _ in range(120):
    chain = Chain(rng)
    steps = (chain.reshape, chain.reshape, chain.transpose, chain.slice, chain.concat,
             chain.reduce, chain.broadcast)
    for _ in range(5):
        (rng.choice(steps) if chain.array.ndim else chain.reshape)()
    chain.apply(chain.array, "Identity")
    suite.function(chain.text().replace("!T", UNKNOWN)).gives(chain.input, chain.array)
suite.run()
