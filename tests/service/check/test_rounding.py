"""mlird check: rounding is no fault, and hides none."""

from pathlib import Path

import numpy as np
import pytest

ROW = "tensor<64xf32>"


def splat(name, value, type=ROW):
    return f"%{name} = arith.constant dense<{value}> : {type}\n"


def sums(type, finish, result):
    """Adds four rows in two orders, and finishes each sum, which is %SUM, as %OUT."""
    return f"""
        func.func @f(%a: {type}, %b: {type}, %c: {type}, %d: {type}) -> {result} {{
          BROKEN
          %ab = arith.addf %a, %b : {type}
          %abc = arith.addf %ab, %c : {type}
          %forward = arith.addf %abc, %d : {type}
          %dc = arith.addf %d, %c : {type}
          %dcb = arith.addf %dc, %b : {type}
          %backward = arith.addf %dcb, %a : {type}
          %sum = arith.select %broken, %backward, %forward : {type}
          {finish}
          return %y : {result}
        }}"""


@pytest.mark.parametrize("type, finish, result", [
    (ROW, f"%y = arith.subf %sum, %forward : {ROW}", ROW),
    (ROW, f"%y = arith.cmpf ogt, %sum, %forward : {ROW}", "tensor<64xi1>"),
    (ROW, splat("big", "1.0e6") + f"""%scaled = arith.mulf %sum, %big : {ROW}
        %y = arith.fptosi %scaled : {ROW} to tensor<64xi32>""", "tensor<64xi32>"),
    ("tensor<64xbf16>", "%y = math.exp %sum : tensor<64xbf16>", "tensor<64xbf16>"),
])
def test_reordered_sums_are_not_blamed(check, breakable, type, finish, result):
    sets = check("same", *breakable(sums(type, finish, result)))["input_sets"]
    assert sets["same"] > 0 and sets["rounding"] > 0


def test_rounding_alone_is_no_evidence(check, breakable):
    finish = splat("big", "1.0e7") + f"""%scaled = arith.mulf %sum, %big : {ROW}
        %y = math.sin %scaled : {ROW}"""
    np.save("a.npy", np.random.default_rng(0).random(64, np.float32))
    np.save("d.npy", np.random.default_rng(1).random(64, np.float32))
    flags = "--input", "arg0=a.npy", "--input", "arg3=d.npy"
    reply = check("not-checked", *breakable(sums(ROW, finish, ROW)), *flags)
    assert reply["reason"].startswith("rounding alone changes 'result0' of 'f'")


def test_a_reciprocal_may_round_where_a_quotient_was_exact(check, scalar):
    body = splat("n", 41.0) + splat("inverse", repr(float(np.float32(1 / 41)))) + f"""
        %many = arith.mulf %x, %n : {ROW}
        %quotient = arith.divf %many, %n : {ROW}
        %product = arith.mulf %many, %inverse : {ROW}
        %right = math.floor %quotient : {ROW}
        %wrong = math.floor %product : {ROW}"""
    assert check("same", *scalar(ROW, body))["input_sets"]["rounding"] > 0


@pytest.mark.parametrize("wide, narrow", [("f32", "f16"), ("f64", "f32")])
def test_lost_precision_is_a_fault(check, scalar, wide, narrow):
    wide, narrow = f"tensor<8x{wide}>", f"tensor<8x{narrow}>"
    start = scalar(wide, f"""
        %right = arith.mulf %x, %x : {wide}
        %short = arith.truncf %right : {wide} to {narrow}
        %wrong = arith.extf %short : {narrow} to {wide}""")
    check("differs", *start)
    check("same", *start, "--rtol", "1e-3")


def write_total(given, total, count):
    """The sum of a row, in the type `total`, as an f32."""
    cast = "arith.negf %x :" if given == total else f"arith.truncf %x : {given} to"
    back = "arith.negf %sum :" if total == "f32" else f"arith.extf %sum : tensor<{total}> to"
    Path("m.mlir").write_text(f"""
        func.func @f(%row: tensor<{count}x{given}>) -> tensor<f32> {{
          {splat("zero", 0.0, f"tensor<{total}>")}
          %sum = linalg.reduce ins(%row : tensor<{count}x{given}>) outs(%zero : tensor<{total}>)
              dimensions = [0] (%x: {given}, %earlier: {total}) {{
            %term = {cast} {total}
            %next = arith.addf %term, %earlier : {total}
            linalg.yield %next : {total}
          }}
          %y = {back} tensor<f32>
          return %y : tensor<f32>
        }}""")
    return "m.mlir"


@pytest.mark.parametrize("given, total", [("bf16", "bf16"), ("f16", "f16"), ("f32", "bf16")])
def test_a_narrow_total_that_stops_growing(check, given, total):
    """One running total sticks at 256 or 2048, and the optimized code keeps several."""
    np.save("ones.npy", np.ones(4096, np.float16 if given == "f16" else np.float32))
    reply = check("not-checked", write_total(given, total, 4096), "--input", "ones.npy")
    assert reply["reason"].startswith("rounding alone changes")


@pytest.mark.parametrize("type", ["f16", "bf16"])
@pytest.mark.parametrize("lanes", [False, True])
def test_narrow_sums_keep_their_values(check, type, lanes):
    """The plain path rounds them in a way of its own, and LLVM does so for the optimized code."""
    row, vector = f"tensor<512x{type}>", f"vector<512x{type}>"
    body = f"%y = arith.subf %a, %b : {row}" if not lanes else f"""
        %i = arith.constant 0 : index
        %zero = arith.constant 0.0 : {type}
        %u = vector.transfer_read %a[%i], %zero : {row}, {vector}
        %v = vector.transfer_read %b[%i], %zero : {row}, {vector}
        %w = arith.addf %u, %v : {vector}
        %y = vector.transfer_write %w, %a[%i] : {vector}, {row}"""
    Path("m.mlir").write_text(
        f"func.func @f(%a: {row}, %b: {row}) -> {row} {{ {body} return %y : {row} }}")
    assert check("same", "m.mlir", "--rtol", "0", "--non-finite")["input_sets"]["rounding"] == 0
    # Any bits, with a neighbour of a near magnitude.
    bits = np.random.default_rng(0).integers(0, 1 << 16, (2, 512), np.uint16)
    bits[1] = bits[0] ^ (bits[1] & 0x8FFF)
    for name, array in zip("ab", bits):
        np.save(name, array.view(np.float16 if type == "f16" else "V2"))
    check("same", "m.mlir", "--rtol", "0", "--input", "arg0=a.npy", "--input", "arg1=b.npy")


def test_a_long_sum_in_one_running_total(check):
    row = np.random.default_rng(0).random(1_000_000, np.float32) ** 4
    assert abs(row.cumsum()[-1] / row.sum(dtype=float) - 1) > 2e-5
    np.save("row.npy", row)
    loops = "convert-elementwise-to-linalg,one-shot-bufferize,convert-linalg-to-loops"
    start = write_total("f32", "f32", row.size), "-p", loops, "--input", "row.npy"
    assert "rounding alone" in check("not-checked", *start, "--rtol", "1e-5")["reason"]
    check("same", *start)


def test_a_huge_value_does_not_hide_the_others(check, scalar):
    type = "tensor<4xf32>"
    masks = splat("a", "[-1.0e9, -1.0e9, 0.0, 0.0]", type)
    masks += splat("b", "[-1.0e9, -1.0e9, 0.0, 0.01]", type)
    start = scalar(type, masks + f"""
        %right = arith.addf %x, %a : {type}
        %wrong = arith.addf %x, %b : {type}""")
    assert check("differs", *start)["difference"]["index"] == [3]


@pytest.mark.parametrize("model, pipeline", [
    ("onnx/dynamically_quantized_mlp/model.onnx", ""),
    ("stablehlo/greedy_decoder/model.mlir", "stablehlo-unroll-loops"),
    ("tf/running_statistics/model.mlir", ""),
    ("tflite/dynamic_range_mlp/model.tflite", "tfl-optimize{fast-math=true},lower-to-linalg"),
])
def test_real_models(check, model, pipeline):
    check("same", Path(__file__).parents[2] / "models" / model, "-p", pipeline)
