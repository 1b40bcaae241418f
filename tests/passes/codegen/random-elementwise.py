# RUN: %python %s
"""Elementwise ops give numpy's values, however their operands are turned, spread and strided.

Usage: random-elementwise.py [SEED [COUNT]]
"""

import sys

import numpy as np

from linalg_case import Generic
from native_object import NativeObject, find_cpus

seed, count = [*map(int, sys.argv[1:]), *[21, 24][len(sys.argv) - 1:]]
random = np.random.default_rng(seed)


def choose_indices(loops):
    """Most are whole, in any order. The others leave a loop out, or take every other element."""
    indices = list(random.permutation(loops)) if random.random() < 0.6 else list(loops)
    if random.random() < 0.3:
        indices.pop(random.integers(len(indices)))
    elif random.random() < 0.2:
        indices[random.integers(len(indices))] += " * 2 + 1"
    return ", ".join(indices)


text, calls = "", []
for number in range(count):
    loops = list("ijk"[: random.integers(2, 4)])
    extents = {loop: int(random.choice([1, 3, 8, 9, 17, 24, 70])) for loop in loops}
    longest = 4100 if len(loops) == 2 else 64
    extents[loops[-1]] = int(random.choice([4, 8, 13, 32, 67, 131, longest]))
    dtype = random.choice(["float32", "float32", "float64", "int8", "int16", "int32"])
    kind, counted = dtype[0], int(random.integers(len(loops)))
    uses_index, updates = kind == "i" and random.random() < 0.5, random.random() < 0.3
    body = f"""
      %n = linalg.index {counted} : index
      {"%i = arith.index_cast %n : index to !t" if uses_index else ""}
      %p = arith.mul{kind} %a, %b : !t
      %s = arith.sub{kind} %p, {"%i" if uses_index else "%acc" if updates else "%c"} : !t
      linalg.yield %s : !t"""
    inputs = "; ".join(choose_indices(loops) for _ in range(3))
    case = Generic(f"{inputs} -> {', '.join(loops)}", extents, body, dtype)
    dynamic = random.random() < 0.3
    for trial in range(4 if dynamic else 1):
        sizes = {loop: int(random.integers(1, n + 1)) if trial else n
                 for loop, n in extents.items()}
        arrays = [random.integers(-99, 99, shape).astype(dtype) for shape in case.shapes(sizes)]
        grid = dict(zip(sizes, np.indices(sizes.values(), sparse=True)))
        a, b, c, old = (x[eval(f"({at},)", {}, grid)] for x, at in zip(arrays, case.indices()))
        term = grid[loops[counted]].astype(dtype) if uses_index else old if updates else c
        if trial == 0:
            text += case.function(f"f{number}", arrays, dynamic)
        calls.append((f"f{number}", case, arrays, np.broadcast_to(a * b - term, old.shape)))

for cpu in find_cpus():
    module = NativeObject(f"module {{\n{text}\n}}", "--target-cpu", cpu)
    for name, case, arrays, expected in calls:
        assert np.array_equal(module.call(name, *arrays)[0], expected), (cpu, name, case)
