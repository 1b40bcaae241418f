# RUN: %python %s
"""Random programs on a sequence of matrices of differing heights, against Python's lists.

Each generator returns two functions: one writes nodes, and the other does the same to a list.
`low` is the least length that the sequence can have, which keeps all positions valid.
"""

import random
import sys
from types import SimpleNamespace

import numpy as np

from onnx_suite import OnnxSuite
from onnx_text import Writer

SEED, COUNT = map(int, sys.argv[1:]) if sys.argv[1:] else (0, 12)
rng = random.Random(SEED)
w = Writer()
TYPES = {"x": "?x2xf32", "y": "3x2xf32", "n": "i64", "p": "i64"}


def position(low, extra=0):
    """`extra` is 1 where the length itself is a position."""
    if rng.random() < 0.5:
        known = rng.randrange(-low, low + extra)
        return lambda s, e: known, lambda s, e: known
    shift = rng.choice([0, 1]) if not extra else 0

    def write(s, e):
        length = w.node("SequenceLength", s)
        ahead = w.node("Mod", e.p, w.node("Add", length, extra))
        return w.node("Sub", ahead, length) if shift else ahead

    return write, lambda s, e: e.p % (len(s) + extra) - shift * len(s)


def item(low):
    if low and rng.random() < 0.5:
        write, run = position(low)
        return (lambda s, e: w.node("Add", w.node("SequenceAt", s, write(s, e)), np.float32(100)),
                lambda s, e: s[run(s, e)] + 100)
    name = rng.choice("xy")
    return (lambda s, e: getattr(e, name),) * 2


def append(low, depth):
    write, run = item(low)
    return (lambda s, e: w.node("SequenceInsert", s, write(s, e)),
            lambda s, e: [*s, run(s, e)], low + 1)


def insert(low, depth):
    (write, run), (write_at, run_at) = item(low), position(low, 1)
    return (lambda s, e: w.node("SequenceInsert", s, write(s, e), write_at(s, e)),
            lambda s, e: [*s[:run_at(s, e)], run(s, e), *s[run_at(s, e):]], low + 1)


def erase(low, depth):
    write_at, run_at = position(low)
    return (lambda s, e: w.node("SequenceErase", s, write_at(s, e)),
            lambda s, e: [x for i, x in enumerate(s) if i != run_at(s, e) % len(s)], low - 1)


def negate(low, depth):
    return lambda s, e: w.map([s], lambda x: w.node("Neg", x)), lambda s, e: [-x for x in s], low


def cut_again(low, depth):
    size = rng.choice([1, 2])

    def write(s, e):
        whole = w.node("ConcatFromSequence", w.node("SequenceInsert", s, e.y), axis=0)
        return w.node("SplitToSequence", whole, size)

    def run(s, e):
        whole = np.concatenate([*s, e.y])
        return [whole[i:i + size] for i in range(0, len(whole), size)]

    return write, run, 2


def branch(low, depth):
    yes, no = block(low, depth + 1), block(low, depth + 1)
    return (lambda s, e: w.branch(w.node("Equal", w.node("Mod", e.p, 2), 1),
                                  lambda: yes[0](s, e), lambda: no[0](s, e)),
            lambda s, e: (yes if e.p % 2 else no)[1](s, e), min(yes[2], no[2]))


def loop(low, depth):
    while (body := block(low, depth + 1))[2] < low:
        pass
    trips = rng.choice([None, None, 2])

    def write(s, e):
        return w.loop(trips or e.n, [s], lambda i, t: body[0](
            t, SimpleNamespace(**vars(e) | {"p": w.node("Add", e.p, i)})))

    def run(s, e):
        for i in range(trips or e.n):
            s = body[1](s, SimpleNamespace(**vars(e) | {"p": e.p + i}))
        return s

    return write, run, low


def block(low, depth):
    steps = []
    for _ in range(rng.randint(0, 2) if depth else 3):
        kinds = [append, insert, negate, cut_again] + [erase] * 2 * (low > 0)
        *step, low = rng.choice(kinds + [branch, loop] * (3 - depth) * (depth < 2))(low, depth)
        steps.append(step)

    def chain(side):
        def apply(s, e):
            for step in steps:
                s = step[side](s, e)
            return s
        return apply

    return chain(0), chain(1), low


def add_program(suite):
    write, run, _ = block(0, 0)

    def write_all(*arguments):
        e = SimpleNamespace(**dict(zip(TYPES, arguments)))
        s = w.node("SequenceInsert", write(w.node("SequenceEmpty"), e), e.y)
        shapes = w.map([s], lambda x: w.node("Shape", x))
        return [w.node("ConcatFromSequence", s, axis=0),
                w.node("ConcatFromSequence", shapes, axis=0, new_axis=1)]

    function = suite.function(w.function(TYPES.values(), write_all))
    for height, n, p in (0, 2, 0), (1, 0, 1), (2, 1, 6), (5, 4, 11):
        e = SimpleNamespace(x=np.arange(2 * height, dtype=np.float32).reshape(height, 2),
                            y=np.float32([[20, 21], [22, 23], [24, 25]]),
                            n=np.int64(n), p=np.int64(p))
        s = [*run([], e), e.y]
        function.gives(list(vars(e).values()), [np.concatenate(s), np.int64([x.shape for x in s])])


suite = OnnxSuite()
for _ in range(COUNT):
    add_program(suite)
suite.run()
