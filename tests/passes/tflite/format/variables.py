# RUN: %python %s %t
"""Resource variables keep their values between calls, also after tfl-optimize and a file."""

import numpy as np

from native_module import NativeModule
from tflite_files import compile_file, export_text, import_stably, write

R, F, I32 = "tensor<*x!tf_type.resource>", "tensor<2xf32>", "tensor<i32>"
ONCE = '"tfl.call_once"() <{session_init_function = "start"}> : () -> ()\n'


def handle(name, container=""):
    return (f'%{container}{name} = "tfl.var_handle"() '
            f'<{{container = "{container}", shared_name = "{name}"}}> : () -> {R}\n')


def read(result, name, type=F):
    return f'%{result} = "tfl.read_variable"(%{name}) : ({R}) -> {type}\n'


def assign(name, value, type=F):
    return f'"tfl.assign_variable"(%{name}, %{value}) : ({R}, {type}) -> ()\n'


def constant(result, value, type=F):
    return f"%{result} = arith.constant dense<{value}> : {type}\n"


def module(body, start, x=F, y=F):
    return f"""func.func @main(%x: {x}) -> {y} {{ {body} return %y : {y} }}
               func.func private @start() {{ {start} return }}"""


def lower(name, text):
    path = export_text(name, text, "-p", "tfl-optimize")
    import_stably(path)
    return compile_file(path, "-p", "cse,canonicalize,tfl-to-linalg").decode()


def check(name, text, *calls, dtype=np.float32):
    lowered = lower(name, text)
    instance = NativeModule(lowered)
    for x, expected in calls:
        [y] = instance.call("main", np.array(x, dtype))
        np.testing.assert_array_equal(y, expected, name)
    return lowered


# The two reads look alike, and the first must not see the assignment. Containers tell variables
# of one name apart.
START = handle("v") + constant("c", [1.0, 2.0]) + assign("v", "c")
SWAP = (handle("v") + handle("v", "other") + read("a", "v") + assign("v", "x")
        + assign("otherv", "a") + read("b", "v") + f"%y = tfl.sub %b, %a : {F}\n")
lowered = check("swap", module(ONCE + SWAP, START), ([5, 5], [4, 3]), ([7, 9], [2, 4]))
assert "has_run" not in lowered

# An initializer that computes runs once, where it is called.
COMPUTED = START + read("r", "v") + f"%d = tfl.add %r, %r : {F}\n" + assign("v", "d")
check("computed", module(ONCE + SWAP, COMPUTED), ([5, 5], [3, 1]), ([7, 9], [2, 4]))
check("late", module(handle("v") + assign("v", "x") + ONCE + read("y", "v"), START),
      ([5, 5], [1, 2]), ([7, 9], [7, 9]))

# Stored integers are copied, whatever their scales.
Q, OTHER = (f"tensor<2x!quant.uniform<u8:f32, {scale}:3>>" for scale in (0.5, 0.25))
FIRST = (f'%c = "tfl.pseudo_qconst"() <{{qtype = {OTHER}, value = dense<[9, 8]> : tensor<2xi8>}}>'
         f" : () -> {OTHER}\n")
check("quantized", module(ONCE + handle("v") + read("y", "v", Q) + assign("v", "x", Q),
                          handle("v") + FIRST + assign("v", "c", OTHER), Q, Q),
      ([1, -2], [9, 8]), ([0, 0], [1, -2]), dtype=np.int8)

ANY = "tensor<?xf32>"
GROW = (ONCE + handle("v") + read("a", "v", ANY)
        + f'%y = "tfl.concatenation"(%a, %x) <{{axis = 0 : i32}}> : ({ANY}, {F}) -> {ANY}\n'
        + assign("v", "y", ANY))
check("grow", module(GROW, START, y=ANY), ([3, 4], [1, 2, 3, 4]), ([5, 6], [1, 2, 3, 4, 5, 6]))

# A loop carries the handle, and doubles the variable x times.
LOOP = ONCE + handle("v") + constant("zero", 0, I32) + constant("one", 1, I32) + f"""
  %end:2 = "tfl.while"(%x, %v) ({{
  ^bb0(%n: {I32}, %h: {R}):
    %more = "tfl.greater"(%n, %zero) : ({I32}, {I32}) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }}, {{
  ^bb0(%n: {I32}, %h: {R}):
    {read("a", "h")} %d = tfl.add %a, %a : {F} {assign("h", "d")}
    %next = tfl.sub %n, %one : {I32}
    "tfl.yield"(%next, %h) : ({I32}, {R}) -> ()
  }}) : ({I32}, {R}) -> ({I32}, {R})
""" + read("y", "v")
check("loop", module(LOOP, START, I32), (3, [8, 16]), (0, [8, 16]), (1, [16, 32]), dtype=np.int32)

unset = NativeModule(lower("unset", module(SWAP, "")))
assert "read before it has a value" in unset.failed_assertion("main", np.float32([1, 2]))

for text, message in [
    (module(handle("w") + LOOP.replace("(%next, %h)", "(%next, %w)"), START, I32),
     b"must always be that of the same tfl.var_handle"),
    (module(ONCE + handle("v") + read("y", "v", I32), START, y=I32),
     b"must keep its rank and its element type"),
    (module(ONCE.replace("start", "main") + SWAP, START), b"without arguments and results"),
]:
    path = write("bad.mlir", text.encode())
    assert message in compile_file(path, "-p", "tfl-to-linalg", status=1)
