# RUN: %python %s
"""Random chains of layout ops give numpy's values, before and after tfl-optimize."""

import random

import numpy as np

from tflite_graph import Graph, check

CHAINS = 80


def transpose(g, x, r):
    return g.transpose(x, *r.sample(range(x.array.ndim), x.array.ndim))


def reshape(g, x, r):
    shape = [size for size in x.array.shape if size != 1]
    if len(shape) > 1 and r.random() < 0.4:
        shape[:2] = r.choice([[shape[0] * shape[1]], shape[1::-1]])
    while not shape or (len(shape) < 4 and r.random() < 0.7):
        shape.insert(r.randint(0, len(shape)), 1)
    return g.reshape(x, *shape)


def index(g, x, r):
    def part(size):
        if r.random() < 0.15:
            return r.randrange(-size, size)
        begin, end = r.choice([None, 0, 1, -2, -9]), r.choice([None, 2, -1, 9])
        return slice(begin, end, r.choice([1] * 9 + [2]))

    key = [part(size) for size in x.array.shape]
    if r.random() < 0.3:
        start = r.randrange(len(key))
        stop = start + r.randint(1, 2)
        key[start:stop] = [...]
    if x.array.ndim < 4 and r.random() < 0.2:
        key.insert(r.randint(0, len(key)), None)
    result = x.array[tuple(key)]
    return g.index(x, *key) if result.size and result.ndim else x


def broadcast(g, x, r):
    shape = [r.randint(1, 3) if size == 1 else size for size in x.array.shape]
    return g.broadcast(x, *([2] if len(shape) < 3 else []), *shape)


def combine(g, x, r):
    shape = x.array.shape
    dropped = r.randint(0, len(shape))
    smaller = [r.choice([1, size]) for size in shape[dropped:]]
    other = r.choice([g.input, g.weights])(*smaller)
    if r.random() < 0.4:
        other = g.broadcast(other, *shape)
    return g.binary(r.choice(["add", "sub", "mul", "maximum"]), *r.sample([x, other], 2))


def there_and_back(g, x, r):
    order = r.sample(range(x.array.ndim), x.array.ndim)
    return g.transpose(g.relu(combine(g, g.transpose(x, *order), r)), *np.argsort(order))


def chain(seed):
    g, r = Graph(seed), random.Random(seed)
    x = r.choice([g.input] * 5 + [g.weights])(*r.choices([1, 2, 3, 4], k=r.randint(1, 4)))
    steps = [transpose, reshape, index] * 2 + [broadcast, combine, there_and_back]
    for step in r.choices(steps, k=r.randint(2, 6)):
        x = step(g, x, r)
    return g, x


chains = [chain(seed) for seed in range(CHAINS)]
before = [len(ops) for ops in check(chains, "")]
after = [len(ops) for ops in check(chains, "tfl-optimize")]
assert all(a <= b for a, b in zip(after, before)), (before, after)
assert sum(after) < 0.7 * sum(before), (sum(before), sum(after))
