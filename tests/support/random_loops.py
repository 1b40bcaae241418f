"""Random functions of loops and branches over tensors that alias each other.

Each step is written twice, in MLIR and in Python, where no array is ever changed in place.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlir_text import Array

SHAPES = {"grid": (4, 4), "half": (2, 4), "row": (4,)}
# The offsets, sizes and strides of a part of a larger tensor, and the same in Python.
PARTS = {
    ("grid", "half"): [
        ("[{0}, 0] [2, 4] [1, 1]", "{1}:{1} + 2"),
        ("[{0}, 0] [2, 4] [2, 1]", "{1}:{1} + 3:2"),
    ],
    ("grid", "row"): [("[{0}, 0] [1, 4] [1, 1]", "{1}"), ("[0, {0}] [4, 1] [1, 1]", ":, {1}")],
    ("half", "row"): [("[{0}, 0] [1, 4] [1, 1]", "{1}")],
}
# What the functions call, and the variable that they use.
SHARED = """
ml_program.global private mutable @kept(dense<0> : tensor<4xi32>) : tensor<4xi32>
func.func private @turn(%x: tensor<4xi32>, %y: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
    attributes {no_inline} {
  %difference = arith.subi %x, %y : tensor<4xi32>
  return %difference, %x : tensor<4xi32>, tensor<4xi32>
}
"""


def _put(whole: Array, key: Any, part: Any) -> Array:
    result = whole.copy()
    result[key] = part
    return result


@dataclass
class _Scope:
    """The tensors in reach, with their kinds, and the indices, which are all 0 or 1."""

    tensors: dict[str, str]
    bits: list[str] = field(default_factory=lambda: ["zero", "one", "bit"])

    def inner(self, tensors: dict[str, str] = {}, *bits: str) -> "_Scope":
        return _Scope(self.tensors | tensors, [*self.bits, *bits, *bits])


class RandomLoops:
    """`text` is what follows a function's name, and `run` computes its results."""

    def __init__(self, seed: int, steps: int = 7) -> None:
        self._random = random.Random(seed)
        self._dynamic = self._random.random() < 0.3
        self._has_memrefs = self._random.random() < 0.25
        self._mlir: list[str] = []
        self._python: list[str] = []
        self._depth = self._count = 0
        scope = _Scope({"a": "grid", "b": "half", "c": "row"})
        self._steps(scope, steps)
        kinds = self._random.choices(list(SHAPES), k=3)
        results = self._pick_all(scope, kinds)
        parameters = ", ".join(f"%{n}: {self._type(k)}" for n, k in zip("abc", SHAPES))
        self.text = f"""({parameters}, %given: tensor<i32>) -> ({self._types(kinds)}) {{
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %two = arith.constant 2 : index
          %four = arith.constant 4 : index
          %number = tensor.extract %given[] : tensor<i32>
          %trips = arith.index_cast %number : i32 to index
          %bit = arith.remui %trips, %two : index
          {chr(10).join(self._mlir)}
          return {_uses(results)} : {self._types(kinds)}
        }}"""
        self._python.append(f"results = [{', '.join(results)}]")

    def run(self, a: Array, b: Array, c: Array, trips: int) -> list[Array]:
        names: dict[str, Any] = {"np": np, "put": _put, "a": a, "b": b, "c": c}
        names |= {"zero": 0, "one": 1, "two": 2, "trips": trips, "bit": trips % 2}
        exec("\n".join(self._python), names)
        return [np.asarray(result, np.int32) for result in names["results"]]

    def _name(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def _type(self, kind: str) -> str:
        if kind == "grid" and self._dynamic:
            return "tensor<?x?xi32>"
        return f"tensor<{'x'.join(map(str, SHAPES[kind]))}xi32>"

    def _types(self, kinds: list[str]) -> str:
        return ", ".join(map(self._type, kinds))

    def _pick(self, scope: _Scope, kind: str) -> str:
        """Mostly a recent tensor, so that many uses are the last."""
        names = [name for name, other in scope.tensors.items() if other == kind]
        return self._random.choice(names[-self._random.choice([1, 1, 1, 2, 3, 99]):])

    def _pick_all(self, scope: _Scope, kinds: list[str]) -> list[str]:
        return [self._pick(scope, kind) for kind in kinds]

    def _emit(self, mlir: str, python: str = "") -> None:
        self._mlir.append(mlir)
        self._python.append(" " * self._depth + python)

    def _define(self, scope: _Scope, kind: str, mlir: str, python: str) -> str:
        name = self._name()
        self._emit(f"%{name} = {mlir}", f"{name} = {python}")
        scope.tensors[name] = kind
        return name

    def _steps(self, scope: _Scope, most: int) -> None:
        steps: list[Callable[[_Scope], object]] = [
            *(self._combine, self._combine, self._product, self._poke, self._constant),
            *(self._extract, self._extract, self._insert, self._insert, self._update_tile),
            *(self._reshape, self._select, self._call, self._keep),
        ]
        steps += [self._scratch] * self._has_memrefs
        if self._depth < 3:
            steps += [self._for, self._for, self._while, self._branch, self._branch, self._forall]
        for _ in range(self._random.randint(most // 3, most)):
            self._random.choice(steps)(scope)

    def _destination(self, scope: _Scope, kind: str) -> str:
        if self._random.random() < 0.7:
            return self._pick(scope, kind)
        name, sizes = self._name(), "%four, %four" * ("?" in self._type(kind))
        self._emit(f"%{name} = tensor.empty({sizes}) : {self._type(kind)}")
        return name

    def _combine(self, scope: _Scope) -> None:
        kind = self._random.choice(list(SHAPES))
        type, (x, y) = self._type(kind), self._pick_all(scope, [kind, kind])
        into = f"outs(%{self._destination(scope, kind)} : {type})"
        forms = [(f"linalg.sub ins(%{x}, %{y} : {type}, {type}) {into} -> {type}", f"{x} - {y}")]
        forms.append((f"arith.addi %{x}, %{y} : {type}", f"{x} + {y}"))
        if kind == "grid":
            order = "permutation = [1, 0]"
            forms.append((f"linalg.transpose ins(%{x} : {type}) {into} {order}", f"{x}.T"))
        self._define(scope, kind, *self._random.choice(forms))

    def _product(self, scope: _Scope) -> None:
        kinds = ["grid", "row", "row"]
        x, y, z = self._pick_all(scope, kinds)
        row = self._type("row")
        operands = f"ins(%{x}, %{y} : {self._types(kinds[:2])}) outs(%{z} : {row})"
        self._define(scope, "row", f"linalg.matvec {operands} -> {row}", f"{z} + {x} @ {y}")

    def _poke(self, scope: _Scope) -> None:
        x, y, i = *self._pick_all(scope, ["row", "grid"]), self._random.choice(scope.bits)
        item = self._name()
        self._emit(f"%{item} = tensor.extract %{x}[%two] : {self._type('row')}")
        mlir = f"tensor.insert %{item} into %{y}[%{i}, %one] : {self._type('grid')}"
        self._define(scope, "grid", mlir, f"put({y}, ({i}, 1), {x}[2])")

    def _constant(self, scope: _Scope) -> None:
        value = self._random.choice([[3, 3, 3, 3], [1, 5, 2, 7]])
        mlir = f"arith.constant dense<{value}> : {self._type('row')}"
        self._define(scope, "row", mlir, f"np.int32({value})")

    def _place(self, scope: _Scope, whole: str, part: str) -> tuple[str, str]:
        i = self._random.choice([*scope.bits, "0", "1"])
        mlir, python = self._random.choice(PARTS[whole, part])
        return mlir.format(i if i.isdigit() else f"%{i}"), python.format(None, i)

    def _take(self, scope: _Scope, x: str, part: str, place: tuple[str, str]) -> str:
        types = f"{self._type(scope.tensors[x])} to {self._type(part)}"
        mlir = f"tensor.extract_slice %{x}{place[0]} : {types}"
        return self._define(scope, part, mlir, f"{x}[{place[1]}]")

    def _put_back(self, scope: _Scope, x: str, part: str, place: tuple[str, str]) -> str:
        y, whole = self._pick(scope, part), scope.tensors[x]
        types = f"{self._type(part)} into {self._type(whole)}"
        mlir = f"tensor.insert_slice %{y} into %{x}{place[0]} : {types}"
        return self._define(scope, whole, mlir, f"put({x}, np.s_[{place[1]}], {y})")

    def _extract(self, scope: _Scope) -> None:
        whole, part = self._random.choice(list(PARTS))
        self._take(scope, self._pick(scope, whole), part, self._place(scope, whole, part))

    def _insert(self, scope: _Scope) -> None:
        whole, part = self._random.choice(list(PARTS))
        self._put_back(scope, self._pick(scope, whole), part, self._place(scope, whole, part))

    def _update_tile(self, scope: _Scope) -> None:
        """Takes a part, works on it, and puts it back, as tiled code does."""
        whole, part = self._random.choice(list(PARTS))
        x, place = self._pick(scope, whole), self._place(scope, whole, part)
        tile, type = self._take(scope, x, part, place), self._type(part)
        if self._random.random() < 0.5:
            y = self._pick(scope, part)
            mlir = f"linalg.add ins(%{tile}, %{y} : {type}, {type}) outs(%{tile} : {type})"
            self._define(scope, part, f"{mlir} -> {type}", f"{tile} + {y}")
        if self._random.random() < 0.5 and self._depth < 3:
            self._for(scope, [part])
        if self._random.random() < 0.3:
            self._steps(scope, 2)
        self._put_back(scope, x, part, place)

    def _reshape(self, scope: _Scope) -> None:
        x, flat, pairs = self._pick(scope, "half"), self._name(), self._name()
        half = self._type("half")
        self._emit(f"""%{flat} = tensor.collapse_shape %{x} [[0, 1]] : {half} into tensor<8xi32>
          %{pairs} = tensor.expand_shape %{flat} [[0, 1]] output_shape [2, 4]
            : tensor<8xi32> into {half}""", f"{pairs} = {x}")
        scope.tensors[pairs] = "half"
        if self._random.random() < 0.5:
            mlir = f"tensor.extract_slice %{flat}[1] [4] [2] : tensor<8xi32> to tensor<4xi32>"
            self._define(scope, "row", mlir, f"{x}.ravel()[1::2]")

    def _condition(self, scope: _Scope) -> str:
        name, i = self._name(), self._random.choice(scope.bits[2:])
        self._emit(f"%{name} = arith.cmpi eq, %{i}, %one : index", f"{name} = {i} == 1")
        return name

    def _select(self, scope: _Scope) -> None:
        kind, test = self._random.choice(list(SHAPES)), self._condition(scope)
        x, y = self._pick_all(scope, [kind, kind])
        mlir = f"arith.select %{test}, %{x}, %{y} : {self._type(kind)}"
        self._define(scope, kind, mlir, f"{x} if {test} else {y}")

    def _call(self, scope: _Scope) -> None:
        kinds = ["row", "row"]
        (x, y), (p, q), types = self._pick_all(scope, kinds), self._new(kinds), self._types(kinds)
        mlir = f"%{p}, %{q} = func.call @turn(%{x}, %{y}) : ({types}) -> ({types})"
        self._emit(mlir, f"{p}, {q} = {x} - {y}, {x}")
        scope.tensors |= {p: "row", q: "row"}

    def _keep(self, scope: _Scope) -> None:
        x, type = self._pick(scope, "row"), self._type("row")
        self._emit(f"ml_program.global_store @kept = %{x} : {type}")
        self._define(scope, "row", f"ml_program.global_load @kept : {type}", x)

    def _scratch(self, scope: _Scope) -> None:
        """A memref of its own has the function's buffers freed in another way."""
        x, name, type = self._pick(scope, "row"), self._name(), self._type("row")
        self._emit(f"""%{name} = memref.alloc() : memref<4xi32>
          bufferization.materialize_in_destination %{x} in writable %{name}
              : ({type}, memref<4xi32>) -> ()""")
        mlir = f"bufferization.to_tensor %{name} restrict writable : memref<4xi32> to {type}"
        self._define(scope, "row", mlir, x)

    def _new(self, kinds: list[str]) -> dict[str, str]:
        return {self._name(): kind for kind in kinds}

    def _kinds(self) -> list[str]:
        return self._random.choices(list(SHAPES), k=self._random.randint(1, 3))

    def _body(self, scope: _Scope, targets: dict[str, str], extra: str = "") -> None:
        """Ends with a yield, which Python assigns to `targets`. `extra` is a first index."""
        self._depth += 1
        self._steps(scope, 4)
        kinds = list(targets.values())
        names = self._pick_all(scope, kinds)
        operands = f"{extra}{_uses(names)} : {'index, ' * bool(extra)}{self._types(kinds)}"
        self._emit(f"scf.yield {operands} }}", _assign(targets, names))
        self._depth -= 1

    def _enter(self, scope: _Scope, kinds: list[str]) -> tuple[dict[str, str], str]:
        """Returns a loop's state, and its first values as MLIR binds them."""
        state, first = self._new(kinds), self._pick_all(scope, kinds)
        self._emit("", _assign(state, first))
        return state, ", ".join(f"%{name} = %{value}" for name, value in zip(state, first))

    def _parity(self, index: str) -> str:
        name = self._name()
        self._emit(f"%{name} = arith.remui %{index}, %two : index", f" {name} = {index} % 2")
        return name

    def _for(self, scope: _Scope, kinds: list[str] = []) -> None:
        kinds = kinds or self._kinds()
        (state, bound), results, i = self._enter(scope, kinds), self._new(kinds), self._name()
        end = self._random.choice(["trips", "trips", "two", "one", "zero"])
        self._emit(
            f"""{_uses(results)} = scf.for %{i} = %zero to %{end} step %one
                iter_args({bound}) -> ({self._types(kinds)}) {{""",
            f"for {i} in range({end}):",
        )
        self._body(scope.inner(state, self._parity(i)), state)
        self._emit("", _assign(results, state))
        scope.tensors |= results

    def _while(self, scope: _Scope) -> None:
        kinds, later_kinds = self._kinds(), self._kinds()
        state, bound = self._enter(scope, kinds)
        later, results, i = self._new(later_kinds), self._new(later_kinds), self._name()
        self._emit(
            f"""%{i}_last, {_uses(results)} = scf.while (%{i} = %zero, {bound})
                : (index, {self._types(kinds)}) -> (index, {self._types(later_kinds)}) {{""",
            f"for {i} in range(trips + 1):",
        )
        before = scope.inner(state, self._parity(i))
        self._depth += 1
        self._steps(before, 2)
        passed = self._pick_all(before, later_kinds)
        arguments = ", ".join(f"%{name}: {self._type(kind)}" for name, kind in later.items())
        self._emit(f"%{i}_more = arith.cmpi ult, %{i}, %trips : index", _assign(later, passed))
        self._emit(
            f"""scf.condition(%{i}_more) %{i}, {_uses(passed)} : index, {self._types(later_kinds)}
            }} do {{ ^bb0(%{i}_now: index, {arguments}):
            %{i}_next = arith.addi %{i}_now, %one : index""",
            f"if {i} == trips: break",
        )
        self._depth -= 1
        self._body(scope.inner(later), state, f"%{i}_next, ")
        self._emit("", _assign(results, later))
        scope.tensors |= results

    def _branch(self, scope: _Scope) -> None:
        results, test = self._new(self._kinds()), self._condition(scope)
        types, i = self._types(list(results.values())), self._random.choice(scope.bits)
        switch = f"scf.index_switch %{i} -> {types} case 0 {{"
        regions = self._random.choice([
            *[[(f"scf.if %{test} -> ({types}) {{", f"if {test}:"), ("else {", "else:")]] * 3,
            [(switch, f"if {i} == 0:"), ("default {", "else:")],
            [(f"scf.execute_region -> ({types}) {{", "if True:")],
        ])
        self._emit(f"{_uses(results)} =")
        for head in regions:
            self._emit(*head)
            self._body(scope.inner(), results)
        scope.tensors |= results

    def _forall(self, scope: _Scope) -> None:
        """Each of two threads replaces one row."""
        whole = self._random.choice(["grid", "half"])
        (state, bound), result, i = self._enter(scope, [whole]), self._name(), self._name()
        (out,), type = state, self._type(whole)
        self._emit(
            f"%{result} = scf.forall (%{i}) in (2) shared_outs({bound}) -> {type} {{",
            f"for {i} in range(2):",
        )
        self._depth += 1
        inner, place = scope.inner(state, i), f"[%{i}, 0] [1, 4] [1, 1]"
        self._take(inner, out, "row", (place, i))
        del inner.tensors[out]
        self._steps(inner, 3)
        row = self._pick(inner, "row")
        self._emit(
            f"""scf.forall.in_parallel {{ tensor.parallel_insert_slice %{row} into %{out}{place}
                : {self._type("row")} into {type} }} }}""",
            f"{out} = put({out}, {i}, {row})",
        )
        self._depth -= 1
        self._emit("", f"{result} = {out}")
        scope.tensors[result] = whole


def _uses(names: Any) -> str:
    return ", ".join(f"%{name}" for name in names)


def _assign(targets: Any, values: Any) -> str:
    return f"{', '.join(targets)}, = {', '.join(values)},"
