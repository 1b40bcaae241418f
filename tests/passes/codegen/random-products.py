# RUN: %python %s
"""Random matmuls and convolutions, with their starts and epilogues, give numpy's values.

The numbers are small and whole, so that they add exactly in any order.
Usage: random-products.py [SEED [COUNT]]
"""

import sys
from dataclasses import dataclass

import numpy as np

import mlir_text
from native_build import run_tool
from native_object import NativeObject, find_cpus

seed, count = [*map(int, sys.argv[1:]), *[21, 40][len(sys.argv) - 1:]]
random = np.random.default_rng(seed)

# The types of the scalars, of the panel and of the sums.
TYPES = [("float32",) * 3] * 4 + [
    ("float64",) * 3, ("float16", "float16", "float32"), ("float32", "int8", "float32"),
    ("uint8", "int8", "int32"), ("uint8", "int8", "int32"), ("int16", "int8", "int32"),
    ("int16", "int16", "int32"), ("int8", "int8", "int32"), ("int32",) * 3,
    ("int16", "int16", "int64"),
]


def element_type(dtype):
    return mlir_text.element_type(dtype).replace("ui", "i")


def pick(*choices):
    return choices[random.integers(len(choices))]


def shuffled(items, chance):
    order = random.permutation(len(items)) if random.random() < chance else range(len(items))
    return [items[n] for n in order]


def choose_loops():
    """Gives the extents, and the indices of the two factors and of the result."""
    columns = pick(4, 5, 8, 10, 16, 17, 24, 33, 48, 64, 70, 96, 130)
    kind = pick("matmul", "matmul", "convolution", "convolution", "depthwise")
    if kind == "matmul":
        extents = dict(n=pick(1, 1, 3), i=pick(1, 1, 2, 3, 7, 13, 49, 150, 290), j=columns,
                       K=pick(2, 9, 16, 64, 159, 160, 300, 1030))
        if extents["i"] < 10 and random.random() < 0.2:
            extents["K"] = pick(4608, 7000)
        second = pick(["K", "j"], ["j", "K"], ["n", "K", "j"])
        return extents, ["n", "i", "K"], second, ["n", "i", "j"]
    extents = dict(n=pick(1, 2), y=pick(1, 3, 7), x=pick(1, 5, 7, 31), j=columns,
                   U=pick(1, 2, 3), V=pick(1, 3, 5))
    window = [f"y * {pick(1, 1, 2)} + U * {pick(1, 1, 2)}", f"x * {pick(1, 1, 2)} + V"]
    if kind == "depthwise":
        return extents, ["n", *window, "j"], ["U", "V", "j"], ["n", "y", "x", "j"]
    extents["C"] = pick(1, 3, 4, 6, 16, 44)
    return extents, ["n", *window, "C"], ["j", "U", "V", "C"], ["n", "y", "x", "j"]


@dataclass
class Case:
    extents: dict
    indices: list
    types: tuple
    dynamic: list
    has_weights: bool
    has_fill: bool
    epilogue: str

    @staticmethod
    def choose():
        extents, *indices = choose_loops()
        indices = [shuffled(each, chance) for each, chance in zip(indices, (0.15, 0.4, 0.1))]
        has_weights = random.random() < 0.6
        free = [loop for loop in extents if not (has_weights and loop in indices[1])]
        dynamic = [loop for loop in free if random.random() < 0.6] if random.random() < 0.35 else []
        return Case(extents, indices, pick(*TYPES), dynamic, has_weights, random.random() < 0.8,
                    pick("", "bias", "residual", "residual", "index", "turned"))

    def places(self, extents):
        grid = dict(zip(extents, np.indices(extents.values(), sparse=True)))
        return [tuple(eval(index, {}, grid) for index in each) for each in self.indices]

    def sample(self, operand, extents, dtype):
        last = {loop: extent - 1 for loop, extent in extents.items()}
        shape = [max(eval(index, {}, last) + 1, 0) for index in operand]
        if np.dtype(dtype).itemsize == 1:
            return random.integers(0, 256, shape).astype(dtype) >> (self.types[2] == "float32") * 4
        return random.integers(-3, 4, shape).astype(dtype)

    def type(self, operand, dtype):
        shape = self.sample(operand, self.extents, "int32").shape
        sizes = ["?" if set(index) & set(self.dynamic) else size
                 for index, size in zip(operand, shape)]
        return f"tensor<{''.join(f'{size}x' for size in sizes)}{element_type(dtype)}>"

    def function(self, name, weights):
        a, b, t = (self.type(*each) for each in zip(self.indices, self.types))
        ea, eb, e = map(element_type, self.types)
        kind = "f" if e[0] == "f" else "i"
        loops, result = ", ".join(self.extents), self.indices[2]
        kinds = ", ".join('"reduction"' if loop.isupper() else '"parallel"'
                          for loop in self.extents)
        maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(each)})>" for each in self.indices)

        def cast(value, dtype):
            if element_type(dtype) == e:
                return "", value
            op = {"f": "extf", "u": "extui", "i": "sitofp" if kind == "f" else "extsi"}[dtype[0]]
            return f"{value}w = arith.{op} {value} : {element_type(dtype)} to {e}", f"{value}w"

        def empty(value, order):
            sizes = ", ".join(f"%{loop}" for loop in order if loop in self.dynamic)
            return f"{value} = tensor.empty({sizes}) : {self.type(order, self.types[2])}"

        (cast_a, x), (cast_b, y) = cast("%x0", self.types[0]), cast("%y0", self.types[1])
        sizes = "\n".join(
            f"%c{n} = arith.constant {n} : index\n%{loop} = tensor.dim %other, %c{n} : {t}"
            for n, loop in enumerate(result)
        )
        bias = self.type(["j"], self.types[2])
        text = f"""
          {sizes}
          %w = {f"arith.constant {mlir_text.dense(weights)}" if self.has_weights
                else f"tensor.cast %b : {b} to {b}"}
          %two = arith.constant {"2.0" if kind == "f" else "2"} : {e}
          {empty("%e", result)}
          %filled = linalg.fill ins(%two : {e}) outs(%e : {t}) -> {t}
          %r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
              ins(%a, %w : {a}, {b}) outs({"%filled" if self.has_fill else "%other"} : {t}) {{
          ^bb0(%x0: {ea}, %y0: {eb}, %sum: {e}):
            {cast_a}
            {cast_b}
            %p = arith.mul{kind} {x}, {y} : {e}
            %s = arith.add{kind} %sum, %p : {e}
            linalg.yield %s : {e}
          }} -> {t}"""
        order = result[::-1] if self.epilogue == "turned" else result
        out = self.type(order, self.types[2])
        if self.epilogue:
            own = [", ".join(each) for each in (result, result, ["j"], order)]
            convert = (f"arith.sitofp %n32 : i32 to {e}" if kind == "f"
                       else f"arith.index_cast %n1 : index to {e}")
            text += f"""
              {empty("%o", order)}
              %f = linalg.generic {{
                  indexing_maps = [
                    {", ".join(f"affine_map<({own[3]}) -> ({each})>" for each in own)}],
                  iterator_types = [{", ".join(['"parallel"'] * len(result))}]}}
                  ins(%r, %other, %bias : {t}, {t}, {bias}) outs(%o : {out}) {{
              ^bb0(%sum: {e}, %residual: {e}, %own: {e}, %unused: {e}):
                %n1 = linalg.index {len(result) - 2} : index
                %n32 = arith.index_cast %n1 : index to i32
                %index = {convert}
                %s = arith.sub{kind} %sum,
                  %{self.epilogue if self.epilogue in ("residual", "index") else "own"} : {e}
                %m = arith.{"maximumf" if kind == "f" else "maxsi"} %s, %two : {e}
                linalg.yield %m : {e}
              }} -> {out}"""
        return f"""func.func @{name}(%a: {a}, %b: {b}, %other: {t}, %bias: {bias}) -> {out} {{
          {text}
          return {"%f" if self.epilogue else "%r"} : {out}
        }}"""

    def call(self, weights, extents):
        """Gives the arguments, and the right result."""
        a, b, other = (self.sample(each, extents, dtype)
                       for each, dtype in zip(self.indices, self.types))
        b = weights if self.has_weights else b
        bias = self.sample(["j"], extents, self.types[2])
        at_a, at_b, _ = self.places(extents)
        result, loops = self.indices[2], "".join(extents)
        factors = [np.broadcast_to(x.astype(np.int64)[at], extents.values())
                   for x, at in [(a, at_a), (b, at_b)]]
        sums = np.einsum(f"{loops},{loops}->{''.join(result)}", *factors)
        sums = sums + (2 if self.has_fill else other)

        def along(loop, values):
            return values.reshape([-1 if each == loop else 1 for each in result])

        if self.epilogue:
            index = along(result[-2], np.arange(extents[result[-2]]))
            term = {"residual": other, "index": index}.get(self.epilogue, along("j", bias))
            sums = np.maximum(sums - term, 2)
        arguments = [x.view(np.int8) if x.dtype == np.uint8 else x for x in (a, b, other, bias)]
        return arguments, (sums.T if self.epilogue == "turned" else sums).astype(self.types[2])


text, calls = "", []
for number in range(count):
    case = Case.choose()
    weights = case.sample(case.indices[1], case.extents, case.types[1])
    # Bytes of 7 bits have an instruction of their own, which saturates just past them.
    if weights.dtype == np.int8 and random.random() < 0.6:
        limit = pick(64, 64, 65)
        weights = weights.clip(-limit, limit)
    text += case.function(f"f{number}", weights) + "\n"
    for trial in range(6 if case.dynamic else 1):
        extents = dict(case.extents)
        for loop in case.dynamic if trial else []:
            extents[loop] = int(random.integers(1, extents[loop] + 1))
        calls.append((f"f{number}", case, *case.call(weights, extents)))


def check(module, label):
    for name, case, arguments, expected in calls:
        (actual,) = module.call(name, *arguments)
        assert np.array_equal(actual, expected), (label, name, case, [x.shape for x in arguments])


text, cpus = f"module {{\n{text}}}", find_cpus()
for cpu in cpus[1:] or cpus:
    check(NativeObject(text, "--target-cpu", cpu), cpu)

# The default target runs older CPUs' code on weights that are packed for the newest.
stages = "codegen-set-target{target-cpu=znver4},codegen-prepare,codegen-graph"
packed = run_tool("mlird", "compile", "-", "-p", stages, text=text)
for cpu in cpus[:2]:
    check(NativeObject(text, source=packed.replace("znver4", cpu)), f"{cpu}, packed for znver4")
