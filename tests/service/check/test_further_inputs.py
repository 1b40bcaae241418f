"""mlird check: faults that only large sizes, odd floats or many calls show."""

from pathlib import Path

import pytest

MATRIX = "tensor<?x?xf32>"
PRODUCT = f"""
    func.func @f(%a: {MATRIX}, %b: {MATRIX}) -> {MATRIX} {{
      %zero = arith.constant 0.0 : f32
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %rows = tensor.dim %a, %c0 : {MATRIX}
      %columns = tensor.dim %b, %c1 : {MATRIX}
      %empty = tensor.empty(%rows, %columns) : {MATRIX}
      %start = linalg.fill ins(%zero : f32) outs(%empty : {MATRIX}) -> {MATRIX}
      %y = linalg.matmul ins(%a, %b : {MATRIX}, {MATRIX}) outs(%start : {MATRIX}) -> {MATRIX}
      return %y : {MATRIX}
    }}"""


@pytest.mark.parametrize("tile", [33, 64, 256])
def test_a_fill_that_is_fused_into_a_long_sum(check, tile):
    Path("m.mlir").write_text(PRODUCT)
    op = "!transform.any_op"
    Path("fuse.mlir").write_text(f"""
        module attributes {{transform.with_named_sequence}} {{
          transform.named_sequence @__transform_main(%root: {op}) {{
            %product = transform.structured.match ops{{["linalg.matmul"]}} in %root : ({op}) -> {op}
            %tile, %loops:3 = transform.structured.fuse %product tile_sizes [32, 32, {tile}]
                : ({op}) -> ({op}, {op}, {op}, {op})
            transform.yield
          }}
        }}""")
    assert check("differs", "m.mlir", "--transform", "fuse.mlir")["difference"]["kind"] == "value"


def test_the_report_says_how_far_sizes_went(server):
    Path("m.mlir").write_text("""
        func.func @f(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
          %c0 = arith.constant 0 : index
          %most = arith.constant 200 : index
          %length = tensor.dim %b, %c0 : tensor<?xi8>
          %fits = arith.cmpi ult, %length, %most : index
          cf.assert %fits, "too long"
          return %a : tensor<?xi8>
        }""")
    report = server.run("mlird", "check", "m.mlir", "-p", "cse").stdout
    assert "dynamic sizes were tried up to 4097, but some only up to 129\n" in report


@pytest.mark.parametrize("type, length", [("bf16", 32), ("bf16", 64), ("bf16", 512), ("f16", 512)])
def test_a_narrow_sum_that_starts_at_one(check, breakable, type, length):
    a, b, y = (f"tensor<{shape}x{type}>" for shape in (f"4x{length}", f"{length}x4", "4x4"))
    check("differs", *breakable(f"""
        func.func @f(%a: {a}, %b: {b}) -> {y} {{
          BROKEN
          %zeros = arith.constant dense<0.0> : {y}
          %ones = arith.constant dense<1.0> : {y}
          %start = arith.select %broken, %ones, %zeros : {y}
          %y = linalg.matmul ins(%a, %b : {a}, {b}) outs(%start : {y}) -> {y}
          return %y : {y}
        }}"""))


@pytest.mark.parametrize("type, op, end", [
    ("f32", "minimumf", 88.0), ("f32", "maximumf", -65504.0), ("f16", "minimumf", 448.0),
    ("f64", "minimumf", 2.0**31),
])
def test_a_lost_clamp(check, scalar, type, op, end):
    check("differs", *scalar(type, f"""
        %end = arith.constant {end} : {type}
        %right = arith.{op} %x, %end : {type}
        %wrong = arith.{op} %x, %x : {type}"""))


HALVED = """%minus = arith.negf %x : f32
    %up = math.exp %x : f32
    %down = math.exp %minus : f32
    %both = arith.{} %up, %down : f32
    %half = arith.constant 0.5 : f32
    %wrong = arith.mulf %both, %half : f32
    %right = math.{} %x : f32"""


@pytest.mark.parametrize("body", [
    HALVED.format("addf", "cosh"),
    HALVED.format("subf", "sinh"),
    """%whole = arith.fptosi %x : f32 to i64
       %wrong = arith.sitofp %whole : i64 to f32
       %right = math.trunc %x : f32""",
    """%least = arith.constant 1.0e-6 : f32
       %right = math.absf %x : f32
       %zero = arith.constant 0.0 : f32
       %tiny = arith.cmpf olt, %right, %least : f32
       %wrong = arith.select %tiny, %zero, %right : f32""",
], ids=["cosh", "sinh", "trunc", "flush"])
def test_a_formula_for_moderate_numbers(check, scalar, body):
    check("differs", *scalar("f32", body))


def test_an_overflow_of_the_original_proves_nothing(check, scalar):
    """At 1e21 the square is infinite, and the quotient a finite zero."""
    check("same", *scalar("f32", """
        %one = arith.constant 1.0 : f32
        %size = math.absf %x : f32
        %y1 = arith.addf %size, %one : f32
        %square = arith.mulf %y1, %y1 : f32
        %right = arith.divf %y1, %square : f32
        %wrong = arith.divf %one, %y1 : f32"""))


@pytest.mark.parametrize("period", [8, 256])
def test_a_counter_that_wraps_too_late(check, breakable, period):
    type = "tensor<i32>"
    reply = check("differs", *breakable(f"""
        ml_program.global private mutable @count(dense<0> : {type}) : {type}
        func.func @step() -> {type} {{
          BROKEN
          %one = arith.constant dense<1> : {type}
          %right = arith.constant dense<{period}> : {type}
          %wrong = arith.constant dense<{2 * period}> : {type}
          %period = arith.select %broken, %wrong, %right : {type}
          %count = ml_program.global_load @count : {type}
          %next = arith.addi %count, %one : {type}
          %y = arith.remui %next, %period : {type}
          ml_program.global_store @count = %y : {type}
          return %y : {type}
        }}"""))
    assert reply["difference"]["call"] == period
