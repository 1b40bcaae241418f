# RUN: %python %s
"""Random nests of loops over two buffers, against plain simulation.

The marks must be exactly those that the simulation allows, and the lowered program, whose fresh
memory is not zero, must give the same values.
"""

import re
from dataclasses import dataclass, field
from random import Random

import numpy as np

from value_suite import Suite, lower

SHAPE = (4, 3)
INT, BUFFER = "tensor<i32>", "tensor<4x3xi32>"
STATE = f"{BUFFER}, {BUFFER}, {INT}"
UNKNOWN = 1  # Arrives with the call.


@dataclass
class Buffer:
    origin: int
    values: np.ndarray
    written: np.ndarray = field(default_factory=lambda: np.zeros(SHAPE, bool))
    is_read: bool = False


@dataclass
class Machine:
    buffers: list
    total: int = 0
    counters: tuple = ()


class Program:
    """Each method adds IR for the names in `state`, and returns a function that does the same."""

    def __init__(self, seed):
        self.random, self.text, self.names = Random(seed), "", 0
        self.state = [self.emit("stablehlo.add %x, %x :", BUFFER)] * 2 + [self.constant(0)]
        self.run = self.loop([])

    def name(self):
        self.names += 1
        return f"%v{self.names}"

    def emit(self, *words):
        name = self.name()
        self.text += f"{name} = {' '.join(words)}\n"
        return name

    def constant(self, value):
        return self.emit(f"stablehlo.constant dense<{value}> :", INT)

    def index(self, counters, axis):
        if self.random.random() < 0.05:
            return "%unknown", lambda machine: None
        depth = min(axis, len(counters) - 1) if self.random.random() < 0.8 else 0
        scale, offset = self.random.choice([(1, 0)] * 4 + [(2, 0), (-1, 3), (1, -1), (1, 1)])
        scaled = self.emit(f"stablehlo.multiply {counters[depth]}, {self.constant(scale)} :", INT)
        name = self.emit(f"stablehlo.add {scaled}, {self.constant(offset)} :", INT)
        return name, lambda machine: machine.counters[depth] * scale + offset

    def box(self, counters, sizes):
        names, indices = zip(*(self.index(counters, axis) for axis in range(2)))

        def locate(machine):
            given = [index(machine) for index in indices]
            last = np.subtract(SHAPE, sizes)
            start = np.clip([UNKNOWN if i is None else i for i in given], 0, last)
            is_known = all(i is not None or n == 0 for i, n in zip(given, last))
            return tuple(map(slice, start, start + sizes)), is_known

        return ", ".join(names), locate

    def write(self, counters):
        slot, sizes = self.random.randrange(2), [self.random.randint(1, n) for n in SHAPE]
        indices, locate = self.box(counters, sizes)
        tag = self.names
        part = f"tensor<{sizes[0]}x{sizes[1]}xi32>"
        update = self.emit(f"stablehlo.constant dense<{tag}> :", part)
        self.state[slot] = self.emit(
            f"stablehlo.dynamic_update_slice {self.state[slot]}, {update}, {indices} :",
            f"({BUFFER}, {part}, {INT}, {INT}) -> {BUFFER}",
        )

        def run(machine):
            box, is_known = locate(machine)
            machine.buffers[slot].values[box] = tag
            machine.buffers[slot].written[box] |= is_known

        return run

    def read(self, counters):
        slot = self.random.randrange(2)
        indices, locate = self.box(counters, [1, 1])
        element = self.emit(
            f"stablehlo.dynamic_slice {self.state[slot]}, {indices}, sizes = [1, 1] :",
            f"({BUFFER}, {INT}, {INT}) -> tensor<1x1xi32>",
        )
        element = self.emit(f"stablehlo.reshape {element} : (tensor<1x1xi32>) ->", INT)
        self.state[2] = self.emit(f"stablehlo.add {self.state[2]}, {element} :", INT)

        def run(machine):
            machine.total += machine.buffers[slot].values[locate(machine)[0]].item()
            machine.buffers[slot].is_read = True

        return run

    def swap(self, counters):
        self.state[:2] = self.state[1], self.state[0]
        return lambda machine: machine.buffers.reverse()

    def loop(self, counters):
        trips = self.random.choice([0, 2, 3, 4, 4, 5])
        # An inner loop may run up to the outer counter, which gives a triangle.
        is_triangular = bool(counters) and self.random.random() < 0.3
        bound = counters[-1] if is_triangular else self.constant(trips)
        initial = [self.constant(0), *self.state]
        counter, *self.state = arguments = [self.name() for _ in initial]
        results = self.name()
        bindings = ", ".join(map(" = ".join, zip(arguments, initial)))
        self.text += f"{results}:4 = stablehlo.while({bindings}) : {INT}, {STATE}\ncond {{\n"
        test = self.emit(f"stablehlo.compare LT, {counter}, {bound} : ({INT}, {INT}) -> tensor<i1>")
        self.text += f"stablehlo.return {test} : tensor<i1>\n}} do {{\n"
        kinds = self.random.choices(
            [self.write, self.read, self.swap, self.loop],
            [8, 1, 1, 0 if counters else 8],
            k=self.random.randint(1, 4),
        )
        body = [kind([*counters, counter]) for kind in kinds]
        following = self.emit(f"stablehlo.add {counter}, {self.constant(1)} :", INT)
        self.text += f"stablehlo.return {following}, {', '.join(self.state)} : {INT}, {STATE}\n}}\n"
        self.state = [f"{results}#{i}" for i in (1, 2, 3)]

        def run(machine):
            outer = machine.counters
            for i in range(outer[-1] if is_triangular else trips):
                machine.counters = (*outer, i)
                for statement in body:
                    statement(machine)
            machine.counters = outer

        return run


suite = Suite("lower-to-linalg,cse")
x = np.arange(100, 112, dtype=np.int32).reshape(SHAPE)
functions, expected = [], []
for seed in range(300):
    program = Program(seed)
    machine = Machine([Buffer(origin, 2 * x) for origin in range(2)])
    program.run(machine)
    expected.append(
        [
            slot + 1
            for slot, buffer in enumerate(machine.buffers)
            if buffer.origin == slot and buffer.written.all() and not buffer.is_read
        ]
    )
    text = (
        f"(%x: {BUFFER}, %unknown: {INT}) -> ({STATE}) {{\n{program.text}"
        f"return {', '.join(program.state)} : {STATE}\n}}\n"
    )
    functions.append(f"func.func @f{seed}{text}")
    if seed < 60:
        outputs = [*(buffer.values for buffer in machine.buffers), np.int32(machine.total)]
        suite.function(text).gives([x, np.int32(UNKNOWN)], outputs)

analyzed = lower("".join(functions), "stablehlo-analyze-loops").split("func.func")[1:]
assert len(analyzed) == len(expected)
for text, slots in zip(analyzed, expected):
    outermost = re.search("stablehlo.while.*", text)[0]
    mark = re.search(r"mlird.overwritten = array<i64: (.*?)>", outermost)
    assert (mark[1] if mark else "") == ", ".join(map(str, slots)), f"expected {slots}:\n{text}"
assert {tuple(slots) for slots in expected[:60]} == {(), (1,), (2,), (1, 2)}
suite.run()
