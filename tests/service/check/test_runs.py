"""mlird check: crashes, hangs, limits, and what a module may not do."""

import os
from pathlib import Path

import numpy as np
import pytest

SPIN = """scf.while : () -> () { scf.condition(%broken) } do { scf.yield }"""


def doing(breakable, action, declarations=""):
    """A module that does `action` once it is broken."""
    return breakable(f"""
        {declarations}
        func.func @f(%x: i32) -> i32 {{
          BROKEN
          scf.if %broken {{ {action} }}
          return %x : i32
        }}""")


def test_a_crash_is_a_difference(check, breakable):
    action = "%null = arith.constant 0 : index func.call @strlen(%null) : (index) -> index"
    start = doing(breakable, action, "func.func private @strlen(index) -> index")
    difference = check("differs", *start)["difference"]
    assert difference["kind"] == "crash" and "signal 11" in difference["after"]


def test_a_failed_check_is_a_difference(check, breakable):
    start = doing(breakable, '%no = arith.constant false cf.assert %no, "out of order"')
    difference = check("differs", *start)["difference"]
    assert difference["kind"] == "failed-check" and "out of order" in difference["after"]


def test_a_hang_is_a_difference_but_a_small_limit_is_not(check, breakable):
    start = doing(breakable, SPIN)
    assert check("differs", *start)["difference"]["kind"] == "hang"
    assert "--time-limit" in check("not-checked", *start, "--time-limit", "0.1")["reason"]


def test_an_original_that_hangs_is_not_checked(check):
    Path("m.mlir").write_text(
        f"func.func @f() {{ %broken = arith.constant true {SPIN} return }}")
    reply = check("not-checked", "m.mlir", "-p", "cse", "--time-limit", "0.1")
    assert "the original has not returned" in reply["reason"]


def test_a_lack_of_memory_is_no_difference(check, breakable):
    start = doing(breakable, """
        %buffer = memref.alloc() : memref<10000000xi32>
        %first = arith.constant 0 : index
        memref.store %x, %buffer[%first] : memref<10000000xi32>
        memref.dealloc %buffer : memref<10000000xi32>""")
    np.save("x.npy", np.int32(1))
    assert "--memory-limit" in check("not-checked", *start, "--memory-limit", "16M")["reason"]
    check("same", *start, "--input", "x.npy")


def assert_gives(check, declarations, body, value):
    """The module's result, an i32, must be `value` in the confined process."""
    Path("m.mlir").write_text(f"""
        {declarations}
        func.func @f() -> i32 {{ {body} return %y : i32 }}""")
    np.save("y.npy", np.int32(value))
    check("same", "m.mlir", "--expect", "y.npy")


@pytest.mark.parametrize("function, arguments", [
    ("fork", []), ("socket", [1, 1, 0]), ("kill", [0, 0]),
])
def test_no_processes_sockets_or_signals(check, function, arguments):
    types = ", ".join(["i32"] * len(arguments))
    constants = "".join(f"%{i} = arith.constant {n} : i32\n" for i, n in enumerate(arguments))
    operands = ", ".join(f"%{i}" for i in range(len(arguments)))
    body = f"{constants} %y = call @{function}({operands}) : ({types}) -> i32"
    assert_gives(check, f"func.func private @{function}({types}) -> i32", body, -1)


@pytest.mark.parametrize("name, flags", [("add.mlir", os.O_CLOEXEC), ("new", os.O_CREAT)])
def test_no_files(check, name, flags):
    path = list(bytes(Path(name).resolve()) + b"\0")
    type = f"memref<{len(path)}xi8>"
    declarations = f"""func.func private @open(index, i32, i32) -> i32
        memref.global "private" constant @path : {type} = dense<{path}>"""
    assert_gives(check, declarations, f"""
        %path = memref.get_global @path : {type}
        %address = memref.extract_aligned_pointer_as_index %path : {type} -> index
        %flags = arith.constant {flags} : i32
        %y = call @open(%address, %flags, %flags) : (index, i32, i32) -> i32""", -1)
    assert not Path("new").exists()
