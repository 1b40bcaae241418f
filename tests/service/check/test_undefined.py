"""mlird check: inputs on which the original is undefined, layouts, and prints."""

from pathlib import Path

import numpy as np
import pytest

ROUND_TRIP = """
    %four = arith.constant 4 : T
    %product = arith.muli %x, %four overflow<nsw> : T
    %back = arith.divsi %product, %four : T
    %is = arith.cmpi eq, %back, %x : T"""
THROUGH_MEMORY = """
    %slot = memref.alloca() : memref<T>
    memref.store %FROM, %slot[] : memref<T>
    %loaded = memref.load %slot[] : memref<T>"""
SHIFT = """
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %shifted = arith.shli %one, %x : i32
    %fits = arith.cmpi ult, %x, %width : i32"""
STRIDED = "memref<3x2xf32, strided<[?, ?], offset: ?>>"


def write(text):
    Path("m.mlir").write_text(text)
    return "m.mlir"


@pytest.mark.parametrize("type, result, body", [
    ("i64", "T", ROUND_TRIP + " return %back : T"),
    ("index", "T", ROUND_TRIP + " return %back : T"),
    ("i32", "i1", ROUND_TRIP + " return %is : i1"),
    ("i64", "tensor<i1>", ROUND_TRIP + """
        %y = tensor.from_elements %is : tensor<i1> return %y : tensor<i1>"""),
    ("index", "T", """
        %joined = affine.linearize_index disjoint [%x, %x] by (4, 8) : index
        %y:2 = affine.delinearize_index %joined into (4, 8) : index, index
        return %y#1 : index"""),
    ("f32", "T", """
        %zero = arith.constant 0.0 : f32
        %y = arith.mulf %x, %zero fastmath<fast> : f32 return %y : f32"""),
])
def test_a_pass_may_count_on_a_promise(check, type, result, body):
    start = write(f"func.func @f(%x: T) -> {result} {{ {body} }}".replace("T", type))
    check("same", start, "-p", "canonicalize", "--non-finite")


def test_the_optimized_code_may_count_on_one_too(check):
    start = write("""
        func.func @f(%x: i64) -> i1 {
          %one = arith.constant 1 : i64
          %next = arith.addi %x, %one overflow<nsw> : i64
          %y = arith.cmpi sgt, %next, %x : i64
          return %y : i1
        }""")
    check("same", start)
    np.save("x.npy", np.int64(2**63 - 1))
    assert "the original uses poison" in check("not-checked", start, "--input", "x.npy")["reason"]


@pytest.mark.parametrize("wrong", [
    "arith.ori %shifted, %zero : i32", "arith.select %fits, %shifted, %one : i32",
])
def test_poison_that_is_discarded_excuses_nothing(check, scalar, wrong):
    body = f"{SHIFT} %right = arith.select %fits, %shifted, %zero : i32 %wrong = {wrong}"
    check("differs", *scalar("i32", body))


def test_a_lost_guard_shows_behind_memory(check, scalar):
    body = SHIFT + THROUGH_MEMORY.replace("FROM", "shifted").replace("T", "i32") + """
        %right = arith.select %fits, %loaded, %zero : i32
        %wrong = arith.ori %loaded, %zero : i32"""
    check("differs", *scalar("i32", body))


def test_unset_memory_behind_a_comparison_proves_nothing(check, scalar):
    start = scalar("i8", """
        %slot = memref.alloca() : memref<i8>
        %unset = memref.load %slot[] : memref<i8>
        %zero = arith.constant 0 : i8
        %right = arith.cmpi eq, %unset, %zero : i8
        %wrong = arith.constant true""", "i1")
    assert "reads unset memory" in check("not-checked", *start)["reason"]


@pytest.mark.parametrize("part, dense", [("%offset", 0), ("%strides#0", 2), ("%strides#1", 1)])
def test_a_memref_need_not_be_dense(check, breakable, part, dense):
    layout = "offset: [%offset], sizes: [3, 2], strides: [%strides#0, %strides#1]"
    start = breakable(f"""
        func.func @f(%x: {STRIDED}) {{
          BROKEN
          %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %x
              : {STRIDED} -> memref<f32>, index, index, index, index, index
          %dense = arith.constant {dense} : index
          %part = arith.select %broken, %dense, {part} : index
          %view = memref.reinterpret_cast %base to {layout.replace(part, "%part")}
              : memref<f32> to {STRIDED}
          linalg.add ins(%view, %view : {STRIDED}, {STRIDED}) outs(%view : {STRIDED})
          return
        }}""")
    check("differs", *start)
    check("same", "m.mlir", "-p", "convert-linalg-to-loops,canonicalize")


def test_an_original_may_count_on_a_dense_memref(check):
    check("same", write(f"""
        func.func @f(%x: {STRIDED}) -> f32 {{
          %one = arith.constant 1 : index
          %dense = memref.cast %x : {STRIDED} to memref<3x2xf32>
          %y = memref.load %dense[%one, %one] : memref<3x2xf32>
          return %y : f32
        }}"""), "-p", "canonicalize")


def test_prints_are_left_out(check, breakable):
    start = breakable("""
        func.func private @printMemrefF32(tensor<*xf32>)
        func.func @f(%x: tensor<2xf32>) -> i1 {
          BROKEN
          vector.print %broken : i1
          %any = tensor.cast %x : tensor<2xf32> to tensor<*xf32>
          call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
          return %broken : i1
        }""")
    check("differs", *start)
    check("same", "m.mlir")
    check("same", "m.mlir", "-p", "convert-vector-to-llvm")


def test_prints_alone_prove_nothing(check):
    source = write("""
        func.func @f(%x: i32) {
          vector.print %x : i32
          return
        }""")
    for pipeline in [], ["-p", "convert-vector-to-llvm"]:
        assert "no call gives a value" in check("not-checked", source, *pipeline)["reason"]


@pytest.mark.parametrize("pipeline, advice", [
    ("convert-scf-to-openmp", "needs the runtime of OpenMP"),
    ("async-parallel-for", "needs the runtime of async"),
    ("convert-func-to-llvm{index-bitwidth=32}", "index-bitwidth"),
])
def test_advice_for_what_cannot_be_run(check, pipeline, advice):
    reason = check("not-checked", write("""
        func.func @f(%n: index) {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %count = arith.remui %n, %one : index
          %buffer = memref.alloc(%count) : memref<?xindex>
          scf.parallel (%i) = (%zero) to (%count) step (%one) {
            memref.store %i, %buffer[%i] : memref<?xindex>
          }
          return
        }"""), "-p", pipeline)["reason"]
    assert advice in reason and "--emit" not in reason


def test_a_missing_function_is_named(check):
    start = write("func.func private @absent() func.func @f() { call @absent() : () -> () return }")
    reason = check("not-checked", start, "-p", "cse")["reason"]
    assert "absent; give that function a body" in reason and "--emit" not in reason
