# RUN: %python %s
"""Random updates of variables give numpy's values, and common ones copy nothing."""

import random

import numpy as np

from native_build import run_tool
from value_suite import ObjectSuite

T = "tensor<4x4xi32>"
NAMES = "a", "b", "unset"
GLOBALS = f"""
ml_program.global private mutable @a(dense<1> : {T}) : {T}
ml_program.global private mutable @b(dense<2> : {T}) : {T}
ml_program.global private mutable @unset : {T}
func.func private @bump() attributes {{no_inline}} {{
  %0 = ml_program.global_load @a : {T}
  %1 = arith.addi %0, %0 : {T}
  ml_program.global_store @a = %1 : {T}
  return
}}
"""
START = f"""
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%empty = tensor.empty() : {T}
"""
MAPS = "affine_map<(i, j) -> (i, j)>", "affine_map<(i, j) -> (j, i)>"


def add(result, x, y, transposes=False):
    return f"""{result} = linalg.generic {{iterator_types = ["parallel", "parallel"],
        indexing_maps = [{MAPS[transposes]}, {MAPS[0]}, {MAPS[0]}]}}
        ins({x}, {y} : {T}, {T}) outs(%empty : {T}) {{
      ^bb0(%p: i32, %q: i32, %r: i32):
        %sum = arith.addi %p, %q : i32
        linalg.yield %sum : i32
    }} -> {T}"""


def move_row(result, x, y):
    return f"""{result}_row = tensor.extract_slice {x}[1, 0] [1, 4] [1, 1] : {T} to tensor<4xi32>
    {result} = tensor.insert_slice {result}_row into {y}[2, 0] [1, 4] [1, 1]
        : tensor<4xi32> into {T}"""


def load(result, name):
    return f"{result} = ml_program.global_load @{name} : {T}"


def store(name, value):
    return f"ml_program.global_store @{name} = {value} : {T}"


def make_step(rng, values, new, depth):
    """Gives the text, and a function on a dictionary of the values and the variables."""
    x, y, name = rng.choice(values[-2:]), rng.choice(values), rng.choice(NAMES)
    kind = rng.choice(["load", "store"] * 4 + ["add", "row"] * 2 + ["turn", "product", "other"])
    if kind == "store":
        return store(name, x), lambda v: v.update({name: v[x]})
    if kind == "other" and (depth or rng.random() < 0.3):
        return "func.call @bump() : () -> ()", lambda v: v.update(a=2 * v["a"])
    if kind == "other":
        body, steps = make_block(rng, [*values], new, depth + 1)
        text = f"scf.for %i = %c0 to %c2 step %c1 {{ {body} }}"
        return text, lambda v: [step(v) for step in 2 * steps]
    values.append(new)
    text, compute = {
        "load": (load(new, name), lambda v: v[name]),
        "add": (add(new, x, y), lambda v: v[x] + v[y]),
        "turn": (add(new, x, y, transposes=True), lambda v: v[x].T + v[y]),
        "row": (move_row(new, y, x), lambda v: np.stack([*v[x][:2], v[y][1], v[x][3]])),
        "product": (f"{new} = linalg.matmul ins({x}, {y} : {T}, {T}) outs({x} : {T}) -> {T}",
                    lambda v: v[x] + v[x] @ v[y]),
    }[kind]
    return text, lambda v: v.update({new: compute(v)})


def make_block(rng, values, prefix, depth=0):
    texts, steps = zip(*(
        make_step(rng, values, f"{prefix}_{n}", depth) for n in range(rng.randint(3, 10))))
    return "\n".join(texts), steps


def count_copies(*lines):
    text = f"{GLOBALS} func.func @f(%x: {T}, %holds: i1) {{ {START} {' '.join(lines)} return }}"
    stages = "codegen-input,codegen-prepare,codegen-graph,codegen-memory"
    body = run_tool("mlird", "compile", "-", "-p", stages, text=text).split("func @mlird.entry.")[1]
    return body.count("memref.alloc") + body.count("call @mlird.store")


CHECK = 'cf.assert %holds, "no"'
assert count_copies(load("%v0", "a"), move_row("%v1", "%x", "%v0"), store("a", "%v1")) == 0
assert count_copies(load("%v0", "a"), CHECK, add("%v1", "%v0", "%x"), store("a", "%v1"), CHECK) == 0
assert count_copies(load("%v0", "a"), load("%v1", "b"), add("%v2", "%v0", "%x"),
                    add("%v3", "%v1", "%v2"), store("a", "%v2"), store("b", "%v3")) == 0
# A failure must leave the variable as it was.
assert count_copies(load("%v0", "a"), add("%v1", "%v0", "%x"), CHECK, store("a", "%v1")) == 2

suite = ObjectSuite(shared=GLOBALS)
rng, numbers = random.Random(1), np.random.default_rng(1)
for _ in range(50):
    values = ["%x"]
    body, steps = make_block(rng, values, "%v")
    result = rng.choice(values)
    function = suite.function(f"""(%x: {T}, %sets: tensor<i1>) -> ({T}, {T}, {T}, {T}) {{ {START}
      %isFirst = tensor.extract %sets[] : tensor<i1>
      scf.if %isFirst {{ {" ".join(store(name, "%x") for name in NAMES)} }}
      {body}
      %copy = arith.subi {result}, %x : {T}
      {" ".join(load(f"%{name}", name) for name in NAMES)}
      return %copy, %a, %b, %unset : {T}, {T}, {T}, {T}
    }}""")
    state = {}
    for call in range(3):
        x = state["%x"] = numbers.integers(-9, 9, (4, 4), np.int32)
        state.update(dict.fromkeys(NAMES * (call == 0), x))
        for step in steps:
            step(state)
        function.gives([x, call == 0], [state[result] - x, *(state[name] for name in NAMES)])
suite.run()
