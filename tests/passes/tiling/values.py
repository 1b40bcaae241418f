# RUN: %python %s
"""Tiled random chains compute what the untiled ones do, with the stock tools and as objects.

Takes a seed and a number of chains.
"""

import random
import re
import subprocess
import sys

import numpy as np

from linalg_chain import Chain
from native_module import NativeModule
from native_object import NativeObject

SEED, COUNT = map(int, sys.argv[1:] or (1, 80))
HANDLE = "!transform.any_op"


def with_script(rng, function, sizes, order):
    forall = rng.random() < 0.4
    op = f"fuse_and_yield %last {sizes} interchange {order} use_forall {str(forall).lower()}"
    if forall and rng.random() < 0.3:
        op = f"tile_using_forall %last {sizes} interchange = {order}"
    results = 2 if forall else 1 + np.count_nonzero(sizes)
    return f"""module attributes {{transform.with_named_sequence}} {{
      {function}
      transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{
        %last = transform.structured.match attributes {{last}} in %root : ({HANDLE}) -> {HANDLE}
        %r:{results} = transform.mlird.{op} : ({HANDLE}) -> ({", ".join([HANDLE] * results)})
        transform.yield
      }}
    }}"""


def tile(rng, chain, name):
    """Gives the tiled function, or None if it is refused."""
    sizes = [rng.choice([0, 0, 1, 2, 3, 4, 5, 16]) for _ in range(chain.loops)]
    sizes[0] = sizes[0] if any(sizes) else 2
    order = rng.sample(range(chain.loops), chain.loops)
    text, way = chain.text(name), rng.choice(["script", "sizes", "sizes", "cache"])
    options = f"tile-sizes={','.join(map(str, sizes))}" if way == "sizes" else "cache-size=64"
    options += f" interchange={','.join(map(str, order))}"
    flag = f"--{rng.choice(['tile-and-fuse', 'tile-and-fuse', 'tile-to-forall'])}={options}"
    if way == "script":
        text, flag = with_script(rng, text, sizes, order), "--transform-interpreter"
    command = ["mlird-opt", flag, "--mlir-print-local-scope"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode == 1 and way != "cache" and "cannot be tiled: " in done.stderr:
        return None
    assert done.returncode == 0, f"{flag}\n{text}\n{done.stderr}"
    return re.search(r"^  func\.func .*?^  }$", done.stdout, re.M | re.S)[0]


def main():
    rng, numbers = random.Random(SEED), np.random.default_rng(SEED)
    cases = []
    for number in range(COUNT):
        chain = Chain(rng)
        if tiled := tile(rng, chain, f"tiled{number}"):
            cases.append((number, chain, tiled))
    with_loops = sum("scf.for" in tiled for _, _, tiled in cases)
    assert with_loops > COUNT // 2, f"only {with_loops} of {COUNT} chains have loops"

    wholes = "\n".join(chain.text(f"whole{number}") for number, chain, _ in cases)
    tilings = "\n".join(tiled for _, _, tiled in cases)
    stock = NativeModule(f"module {{\n{wholes}\n{tilings}\n}}")
    own = NativeObject(f"module {{\n{tilings}\n}}")
    for number, chain, tiled in cases:
        inputs = [numbers.integers(-99, 99, a.shape, np.int32) for a in chain.arguments]
        expected = stock.call(f"whole{number}", *inputs)
        for module in stock, own:
            for want, got in zip(expected, module.call(f"tiled{number}", *inputs), strict=True):
                assert np.array_equal(want, got), f"{module}\n{chain.text('whole')}\n{tiled}"
    print(f"{len(cases)} of {COUNT} chains agree, {with_loops} with loops")


main()
