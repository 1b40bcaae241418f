# RUN: %python %s
"""codegen-join-elementwise merges what it may, and random graphs keep their values."""

import numpy as np

from value_suite import ObjectSuite, lower

T = "tensor<9x9xi32>"
OPS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "max": np.maximum}


def write(steps, results):
    """A step is an op and the numbers of its operands. Values 0 and 1 are the arguments."""
    lines = [f"%empty = tensor.empty() : {T}"]
    for number, (op, x, y) in enumerate(steps, 2):
        if op == "transpose":
            tail = f"ins(%v{x} : {T}) outs(%empty : {T}) permutation = [1, 0]"
        else:
            start = "%v0" if op == "matmul" else "%empty"
            tail = f"ins(%v{x}, %v{y} : {T}, {T}) outs({start} : {T}) -> {T}"
        lines.append(f"%v{number} = linalg.{op} {tail}")
    types = ", ".join([T] * len(results))
    lines.append(f"return {', '.join(f'%v{n}' for n in results)} : {types}")
    return f"(%v0: {T}, %v1: {T}) -> ({types}) {{\n" + "\n".join(lines) + "\n}"


def count_loops(steps, results):
    text = "func.func @f" + write(steps, results)
    joined = lower(text, "linalg-generalize-named-ops,codegen-join-elementwise")
    return joined.count("linalg.generic")


# Rounds in which each value has two users.
assert count_loops([("mul", n, n + 1) for n in range(10)], [10, 11]) == 1
# A user that needs the whole result comes between.
assert count_loops([("add", 0, 1), ("matmul", 2, 2), ("add", 2, 1)], [3, 4]) == 3
assert count_loops([("add", 0, 1), ("transpose", 2, 2)], [2, 3]) == 2
# The op after a product stays as it is, to be a part of that kernel.
assert count_loops([("matmul", 0, 1), ("add", 2, 1), ("mul", 3, 0)], [3, 4]) == 3

random, suite = np.random.default_rng(0), ObjectSuite()
for _ in range(12):
    values, steps = list(random.integers(-99, 99, (2, 9, 9), np.int32)), []
    for op in random.choice([*OPS, *OPS, "transpose", "matmul"], 14):
        i, j = random.integers(max(len(values) - 4, 0), len(values), 2)
        x, y = values[i], values[j]
        steps.append((op, i, j))
        values.append(OPS[op](x, y) if op in OPS else values[0] + x @ y if op == "matmul" else x.T)
    results = [*random.integers(2, 15, 3), 15]
    suite.function(write(steps, results)).gives(values[:2], [values[n] for n in results])
suite.run()
