# RUN: %python %s
"""codegen-evaluate-constants keeps large weights narrow, and takes a long chain in one go."""

import numpy as np

from mlir_text import dense
from native_build import run_tool
from native_object import NativeObject

random = np.random.default_rng(21)


def evaluate(text):
    return run_tool("mlird", "compile", "-", "-p", "codegen-evaluate-constants",
                    "--elide-constants", text=text)


def widen(number, values, op, narrow, wide):
    shape = "x".join(map(str, values.shape))
    return f"""%w{number} = arith.constant {dense(values)}
        %e{number} = tensor.empty() : tensor<{shape}x{wide}>
        %r{number} = linalg.map {{ arith.{op} }} ins(%w{number} : tensor<{shape}x{narrow}>)
            outs(%e{number} : tensor<{shape}x{wide}>)\n"""


# Each adds 3 MiB, and there are 12 MiB and a quarter of 6 to spend.
types = ", ".join(["tensor<1048576xf32>"] * 6)
lines = "".join(widen(n, random.integers(-128, 127, 1 << 20, np.int8), "sitofp", "i8", "f32")
                for n in range(6))
text = evaluate(f"""func.func @f() -> ({types}) {{
    {lines} return {", ".join(f"%r{n}" for n in range(6))} : {types}\n}}""")
assert (text.count("dense_resource<constant_"), text.count("linalg.map")) == (4, 2), text

for size, stays_narrow in (16, False), (256, True):
    matrix = f"tensor<{size}x{size}xf32>"
    halves = (random.integers(-9, 9, (size, size)) / 4).astype(np.float16)
    source = f"""func.func @f(%x: {matrix}) -> {matrix} {{
        {widen(0, halves, "extf", "f16", "f32")}
        %y = linalg.matmul ins(%x, %r0 : {matrix}, {matrix}) outs(%x : {matrix}) -> {matrix}
        return %y : {matrix}\n}}"""
    text = evaluate(source)
    assert "linalg.map" not in text and ("arith.extf" in text) == stays_narrow, text
    x = random.integers(-9, 9, (size, size)).astype(np.float32)
    np.testing.assert_array_equal(NativeObject(source).call("f", x)[0], x + x @ halves)

# To copy the whole for each part would take more work than the pass may do.
PARTS = 20000
whole = f"tensor<{PARTS}xi32>"
lines = "".join(f"""%p{n} = arith.constant dense<{n}> : tensor<1xi32>
    %t{n + 1} = tensor.insert_slice %p{n} into %t{n}[{n}] [1] [1] : tensor<1xi32> into {whole}\n"""
                for n in range(PARTS))
text = evaluate(f"""func.func @f() -> {whole} {{
    %t0 = tensor.empty() : {whole}
    {lines} return %t{PARTS} : {whole}\n}}""")
assert text.count(" = ") == 1 and "dense_resource<constant_" in text, text[:1000]
