"""Programs of any length, with the values that they give.

bench/compile-time times them, and a test runs them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlir_text import Array

V = "tensor<4xf32>"
X: Array = np.array([1, 2, 3, 4], np.float32)


@dataclass(frozen=True)
class Program:
    """`text` has a function @main, and `outputs` are those of its first call."""

    text: str
    inputs: list[Array]
    outputs: list[Array]


def _lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(i)}\n" for i in range(count))


def _list(count: int, item: Callable[[int], str]) -> str:
    return ", ".join(map(item, range(count)))


def _main(arguments: str, body: str, results: str, types: str) -> str:
    return f"func.func @main({arguments}) -> ({types}) {{\n{body}\nreturn {results} : {types}\n}}"


def _concat(count: int) -> Program:
    joined = f"tensor<{4 * count}xf32>"
    body = f"""%joined = "onnx.Concat"({_list(count, lambda i: f"%x{i}")}) {{axis = 0 : si64}}
        : ({_list(count, lambda _: V)}) -> {joined}"""
    inputs = [X + i for i in range(count)]
    text = _main(_list(count, lambda i: f"%x{i}: {V}"), body, "%joined", joined)
    return Program(text, inputs, [np.concatenate(inputs)])


def _dynamic_concat(count: int) -> Program:
    part = "tensor<?xf32>"
    body = f"""%joined = tensor.concat dim(0) {_list(count, lambda i: f"%x{i}")}
        : ({_list(count, lambda _: part)}) -> {part}"""
    inputs = [np.full(i % 3, i, np.float32) for i in range(count)]
    text = _main(_list(count, lambda i: f"%x{i}: {part}"), body, "%joined", part)
    return Program(text, inputs, [np.concatenate(inputs)])


def _updates(count: int) -> Program:
    whole, expected = "tensor<4096xf32>", np.zeros(4096, np.float32)
    starts = [3 * i % 4090 for i in range(count)]
    for start in starts:
        expected[start:][:4] = X
    body = _lines(
        count,
        lambda i: f"""%i{i} = stablehlo.constant dense<{starts[i]}> : tensor<i32>
        %v{i + 1} = stablehlo.dynamic_update_slice %v{i}, %x, %i{i}
            : ({whole}, {V}, tensor<i32>) -> {whole}""",
    )
    text = _main(f"%v0: {whole}, %x: {V}", body, f"%v{count}", whole)
    return Program(text, [np.zeros_like(expected), X], [expected])


def _branch_chain(count: int) -> str:
    """From %v0 to %v{count}. Each step adds %x twice, or once from step %limit on."""
    return "%n = tensor.extract %limit[] : tensor<i32>\n" + _lines(
        count,
        lambda i: f"""%k{i} = arith.constant {i} : i32
        %c{i} = arith.cmpi slt, %k{i}, %n : i32
        %w{i} = scf.if %c{i} -> {V} {{
          %sum = arith.addf %v{i}, %x : {V}
          scf.yield %sum : {V}
        }} else {{ scf.yield %v{i} : {V} }}
        %v{i + 1} = arith.addf %w{i}, %x : {V}""",
    )


def _branches(count: int) -> Program:
    text = _main(f"%v0: {V}, %x: {V}, %limit: tensor<i32>", _branch_chain(count), f"%v{count}", V)
    return Program(text, [X, X, np.array(count // 2, np.int32)], [X * (1 + count + count // 2)])


_TRIPS = """%zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %trips = tensor.extract %times[] : tensor<i32>
"""


def _branches_in_loop(count: int) -> Program:
    body = f"""{_TRIPS} %last = scf.for %t = %zero to %trips step %one
        iter_args(%v0 = %x) -> {V} : i32 {{
      {_branch_chain(count)}
      scf.yield %v{count} : {V}
    }}"""
    text = _main(f"%x: {V}, %limit: tensor<i32>, %times: tensor<i32>", body, "%last", V)
    inputs = [X, np.array(count // 2, np.int32), np.array(2, np.int32)]
    return Program(text, inputs, [X * (1 + 2 * (count + count // 2))])


def _loops(count: int) -> Program:
    body = _TRIPS + _lines(
        count,
        lambda i: f"""%v{i + 1} = scf.for %t = %zero to %trips step %one
            iter_args(%state = %v{i}) -> {V} : i32 {{
          %sum = arith.addf %state, %v0 : {V}
          scf.yield %sum : {V}
        }}""",
    )
    text = _main(f"%v0: {V}, %times: tensor<i32>", body, f"%v{count}", V)
    return Program(text, [X, np.array(3, np.int32)], [X * (1 + 3 * count)])


def _running_sums(count: int) -> str:
    return _lines(count, lambda i: f"%v{i + 1} = arith.addf %v{i}, %v0 : {V}")


def _results(count: int) -> Program:
    names, types = _list(count, lambda i: f"%v{i + 1}"), _list(count, lambda _: V)
    text = _main(f"%v0: {V}", _running_sums(count), names, types)
    return Program(text, [X], [X * (i + 2) for i in range(count)])


def _loop_state(count: int) -> Program:
    body = f"""{_TRIPS} {_running_sums(count)}
    %last:{count} = scf.for %t = %zero to %trips step %one
        iter_args({_list(count, lambda i: f"%s{i} = %v{i}")})
        -> ({_list(count, lambda _: V)}) : i32 {{
      {_lines(count, lambda i: f"%n{i} = arith.addf %s{i}, %v0 : {V}")}
      scf.yield {_list(count, lambda i: f"%n{i}")} : {_list(count, lambda _: V)}
    }}
    %sum0 = arith.subf %v0, %v0 : {V}
    {_lines(count, lambda i: f"%sum{i + 1} = arith.addf %sum{i}, %last#{i} : {V}")}"""
    text = _main(f"%v0: {V}, %times: tensor<i32>", body, f"%sum{count}", V)
    return Program(text, [X, np.array(2, np.int32)], [X * sum(i + 3 for i in range(count))])


def _variables(count: int) -> Program:
    variables = _lines(
        count, lambda i: f"ml_program.global private mutable @g{i}(dense<{i}.0> : {V}) : {V}"
    )
    body = _lines(
        count,
        lambda i: f"""%old{i} = ml_program.global_load @g{i} : {V}
        %v{i + 1} = arith.addf %v{i}, %old{i} : {V}
        ml_program.global_store @g{i} = %v{i + 1} : {V}""",
    )
    text = variables + _main(f"%v0: {V}", body, f"%v{count}", V)
    return Program(text, [X], [X + sum(range(count))])


def _onnx_chain(count: int) -> Program:
    """Each Add and MatMul has weights of its own."""
    grid, square = "tensor<8x16xf32>", "tensor<16x16xf32>"
    random, lines = np.random.default_rng(0), []
    value = first = random.integers(-9, 9, (8, 16)).astype(np.float32)
    for i in range(count):
        name = ("Add", "Relu", "MatMul", "Neg")[i % 4]
        operands, types = f"%v{i}", grid
        if name == "Relu":
            value = np.maximum(value, 0)
        elif name == "Neg":
            value = -value
        else:
            weight, kind = random.integers(0, 9, 16).astype(np.float32), "tensor<16xf32>"
            if name == "MatMul":
                weight, kind = np.eye(16, dtype=np.float32)[random.permutation(16)], square
            value = value @ weight if name == "MatMul" else value + weight
            data = f'dense<"0x{weight.tobytes().hex()}"> : {kind}'
            lines.append(f'%w{i} = "onnx.Constant"() {{value = {data}}} : () -> {kind}')
            operands, types = f"{operands}, %w{i}", f"{types}, {kind}"
        lines.append(f'%v{i + 1} = "onnx.{name}"({operands}) : ({types}) -> {grid}')
    return Program(_main(f"%v0: {grid}", "\n".join(lines), f"%v{count}", grid), [first], [value])


@dataclass(frozen=True)
class Kind:
    title: str
    generate: Callable[[int], Program]
    size: int = 100


KINDS = {
    "concat": Kind("A concatenation of N inputs", _concat),
    "dynamic-concat": Kind("The same with dynamic sizes", _dynamic_concat),
    "updates": Kind("N updates of one tensor", _updates),
    "branches": Kind("N branches", _branches),
    "branches-in-loop": Kind("N branches in a loop", _branches_in_loop),
    "loops": Kind("N loops", _loops),
    "loop-state": Kind("A loop over N tensors", _loop_state),
    "results": Kind("N results", _results),
    "variables": Kind("N variables", _variables),
    "onnx": Kind("A chain of N ONNX ops", _onnx_chain, size=1000),
}


def with_errors(count: int, separator: str = "\n") -> str:
    """Functions that each return the wrong type."""
    return separator.join(
        f"func.func @f{i}(%a: i32) -> f32 {{ return %a : i32 }}" for i in range(count)
    )
