"""Random functions of chained linalg ops on i32, whose results are exact in any order."""

import random
from typing import NamedTuple


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    type: str


Operand = tuple[Tensor, str]


def _list(tensors: list[Tensor]) -> str:
    return ", ".join(t.name for t in tensors) + " : " + ", ".join(t.type for t in tensors)


def _mix(result: str, a: str, b: str) -> str:
    """Neither commutative nor associative."""
    scaled = f"{result}_3"
    return f"{scaled} = arith.muli {a}, %three : i32\n{result} = arith.addi {scaled}, {b} : i32\n"


class Chain:
    """The last op has the attribute `last`, and `loops` loops."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.dynamic = rng.random() < 0.3
        self.arguments: list[Tensor] = []
        self.values: list[Tensor] = []
        self.lines: list[str] = []
        self.loops = 0
        steps = [self.elementwise] * 4 + [self.matmul] * 2
        steps += [self.reduce, self.window, self.two_results, self.odd_map, self.gather, self.pad]
        current = self.argument(self.extent(), self.extent())
        for _ in range(rng.randint(2, 5)):
            current = rng.choice(steps)(current)
        if rng.random() < 0.2:
            current = self.total(current)
        self.lines[-1] = self.lines[-1].replace("doc = \"\"", "last")
        self.results = [current] + [v for v in self.values if v != current and rng.random() < 0.2]

    def text(self, name: str) -> str:
        parameters = ", ".join(f"{a.name}: {a.type}" for a in self.arguments)
        head = f"func.func @{name}({parameters}) -> ({', '.join(r.type for r in self.results)}) {{"
        constants = ["%three = arith.constant 3 : i32", "%c0 = arith.constant 0 : index"]
        return "\n".join([head, *constants, *self.lines, f"return {_list(self.results)}", "}"])

    def extent(self) -> int:
        return 0 if self.rng.random() < 0.03 else self.rng.randint(1, 12)

    def tensor(self, name: str, shape: tuple[int, ...]) -> Tensor:
        sizes = "".join("?x" if self.dynamic else f"{size}x" for size in shape)
        return Tensor(name, shape, f"tensor<{sizes}i32>")

    def argument(self, *shape: int) -> Tensor:
        self.arguments.append(self.tensor(f"%a{len(self.arguments)}", shape))
        return self.arguments[-1]

    def define(self, *shape: int) -> Tensor:
        self.values.append(self.tensor(f"%v{len(self.values)}", shape))
        return self.values[-1]

    def operand(self, *shape: int) -> Tensor:
        """An earlier value, a fill or a new argument."""
        earlier = [value for value in self.values if value.shape == shape]
        if earlier and self.rng.random() < 0.6:
            return self.rng.choice(earlier)
        fresh = self.argument(*shape)
        if self.rng.random() < 0.5:
            return fresh
        filled = self.define(*shape)
        self.lines.append(
            f"{filled.name} = linalg.fill ins(%three : i32) outs({_list([fresh])}) -> {fresh.type}"
        )
        return filled

    def generic(self, loops: str, ins: list[Operand], outs: list[Operand], body: str) -> Tensor:
        """Operands are (tensor, indices). Loops i and j are parallel, k and l reductions."""
        maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({at})>" for _, at in ins + outs)
        kinds = ", ".join('"parallel"' if loop in "ij" else '"reduction"' for loop in loops)
        scalars = ", ".join(f"%x{n}: i32" for n in range(len(ins + outs)))
        results = [self.define(*tensor.shape) for tensor, _ in outs]
        self.loops = len(loops)
        self.lines.append(
            f"{', '.join(r.name for r in results)} = linalg.generic "
            f'{{indexing_maps = [{maps}], iterator_types = [{kinds}], doc = ""}} '
            f"ins({_list([t for t, _ in ins])}) outs({_list([t for t, _ in outs])}) {{\n"
            f"^bb0({scalars}):\n{body}\n}} -> ({', '.join(r.type for r in results)})"
        )
        return self.rng.choice(results)

    def either_way(self, m: int, n: int) -> Operand:
        if self.rng.random() < 0.7:
            return self.operand(m, n), "i, j"
        return self.operand(n, m), "j, i"

    def elementwise(self, x: Tensor) -> Tensor:
        other, out = self.either_way(*x.shape), self.either_way(*x.shape)
        body = f"%i = linalg.index {self.rng.randrange(2)} : index\n"
        body += "%n = arith.index_cast %i : index to i32\n" + _mix("%p", "%x0", "%x1")
        body += _mix("%q", "%p", self.rng.choice(["%n", "%x2"])) + "linalg.yield %q : i32"
        return self.generic("ij", [(x, "i, j"), other], [out], body)

    def two_results(self, x: Tensor) -> Tensor:
        outs = [self.either_way(*x.shape), self.either_way(*x.shape)]
        body = _mix("%p", "%x0", "%x1") + _mix("%q", "%x2", "%p") + "linalg.yield %p, %q : i32, i32"
        return self.generic("ij", [(x, "i, j")], outs, body)

    def accumulate(self, value: str, total: str) -> str:
        if self.rng.random() < 0.5:
            return _mix("%sum", total, value) + "linalg.yield %sum : i32"
        return f"%sum = arith.addi {total}, {value} : i32\nlinalg.yield %sum : i32"

    def matmul(self, x: Tensor) -> Tensor:
        (m, k), n = x.shape, self.extent()
        ins = [(x, "i, k"), (self.operand(k, n), "k, j")]
        body = "%p = arith.muli %x0, %x1 : i32\n" + self.accumulate("%p", "%x2")
        return self.generic("ijk", ins, [self.either_way(m, n)], body)

    def reduce(self, x: Tensor) -> Tensor:
        """Reduces the rows, and broadcasts the sums over them."""
        out = self.operand(x.shape[0]), "i"
        sums = self.generic("ik", [(x, "i, k")], [out], self.accumulate("%x0", "%x1"))
        body = _mix("%p", "%x0", "%x1") + "linalg.yield %p : i32"
        return self.generic("ij", [(x, "i, j"), (sums, "i")], [self.either_way(*x.shape)], body)

    def total(self, x: Tensor) -> Tensor:
        out = self.operand(), ""
        return self.generic("kl", [(x, "k, l")], [out], self.accumulate("%x0", "%x1"))

    def window(self, x: Tensor) -> Tensor:
        m, n = x.shape
        stride, width, start = (self.rng.randint(1, 3) for _ in range(3))
        count = (n - width - start + 1) // stride + 1
        if count < 1:
            return self.elementwise(x)
        ins = [(x, f"i, j * {stride} + k + {start - 1}"), (self.operand(width), "k")]
        body = _mix("%p", "%x0", "%x1") + self.accumulate("%p", "%x2")
        return self.generic("ijk", ins, [self.either_way(m, count)], body)

    def odd_map(self, x: Tensor) -> Tensor:
        m, n = x.shape
        if n < 3:
            return self.elementwise(x)
        index = self.rng.choice(["j floordiv 2", "j mod 3", f"{n - 1} - j", "1"])
        body = _mix("%p", "%x0", "%x1") + "linalg.yield %p : i32"
        return self.generic("ij", [(x, f"i, {index}")], [self.either_way(m, n)], body)

    def gather(self, x: Tensor) -> Tensor:
        """Reads `x` from the body as well."""
        body = f"%i = linalg.index 0 : index\n%e = tensor.extract {x.name}[%i, %c0] : {x.type}\n"
        body += _mix("%p", "%x0", "%e") + "linalg.yield %p : i32"
        return self.generic("ij", [(x, "i, j")], [self.either_way(*x.shape)], body)

    def pad(self, x: Tensor) -> Tensor:
        if 0 in x.shape:  # Stock bufferization fails on it.
            return self.elementwise(x)
        padded = self.define(x.shape[0] + 3, x.shape[1] + 4)
        self.loops = 2
        self.lines.append(
            f"{padded.name} = tensor.pad {x.name} low[3, 1] high[0, 3] {{\n"
            "^bb0(%i: index, %j: index):\ntensor.yield %three : i32\n"
            f'}} {{doc = ""}} : {x.type} to {padded.type}'
        )
        return padded
