# RUN: %python %s %t
"""A splat takes no room in the object or in the job, and has its value at both ends."""

import ctypes
import json
import subprocess
import sys
from pathlib import Path

# Each type, a value, the ops that turn %x into the double %y, and what that gives.
ELEMENTS = {
    "f32": ("f32", "2.5", "%y = arith.extf %x : f32 to f64", 2.5),
    "zero": ("f32", "0.0", "%y = arith.extf %x : f32 to f64", 0),
    "i1": ("i1", "true", "%y = arith.uitofp %x : i1 to f64", 1),
    "i24": ("i24", "-70000", "%y = arith.sitofp %x : i24 to f64", -70000),
    "index": ("index", "7",
              "%n = arith.index_cast %x : index to i64 %y = arith.sitofp %n : i64 to f64", 7),
    "complex": ("complex<f64>", "(3.0, 0.5)", """%re = complex.re %x : complex<f64>
        %im = complex.im %x : complex<f64> %y = arith.subf %re, %im : f64""", 2.5),
}
# What comes before the function, and how that reads %x.
PLACES = {
    "constant": ("", """%t = arith.constant dense<VALUE> : tensor<SHAPE>
        %u = func.call @NAME_copy(%t, %i) : (tensor<SHAPE>, index) -> tensor<SHAPE>
        %x = tensor.extract %u[%i] : tensor<SHAPE>"""),
    "state": ("ml_program.global private mutable @NAME_g(dense<VALUE> : tensor<SHAPE>)"
              " : tensor<SHAPE>", """%t = ml_program.global_load @NAME_g : tensor<SHAPE>
        %x = tensor.extract %t[%i] : tensor<SHAPE>
        ml_program.global_store @NAME_g = %t : tensor<SHAPE>"""),
    "table": ('memref.global "private" constant @NAME_g : memref<SHAPE> = dense<VALUE>',
              """%m = memref.get_global @NAME_g : memref<SHAPE>
        %x = memref.load %m[%i] : memref<SHAPE>"""),
    "buffer": ('memref.global "private" @NAME_g : memref<SHAPE> = dense<VALUE>',
               """%m = memref.get_global @NAME_g : memref<SHAPE>
        %x = memref.load %m[%i] : memref<SHAPE>"""),
}
# It keeps the constant from being folded into its one element.
COPY = """func.func private @NAME_copy(%t: tensor<SHAPE>, %i: index) -> tensor<SHAPE> {
  %one = arith.constant 1 : index
  %j = arith.xori %i, %one : index
  %x = tensor.extract %t[%j] : tensor<SHAPE>
  %u = tensor.insert %x into %t[%j] : tensor<SHAPE>
  return %u : tensor<SHAPE>
}"""
library = Path(sys.argv[1]).with_suffix(".so")


def compile_all(size, output):
    text = ""
    for place, (before, read) in PLACES.items():
        for kind, (element, value, convert, _) in ELEMENTS.items():
            part = f"{before}\n{COPY}\nfunc.func @NAME(%i: index) -> f64 {{\n"
            part += f"{read}\n{convert}\nreturn %y : f64\n}}\n"
            part = part.replace("NAME", f"{place}_{kind}").replace("VALUE", value)
            text += part.replace("SHAPE", f"{size}x{element}")
    done = subprocess.run(["mlird", "compile", "-", "--json", "--no-cache", "-o", output],
                          input=text, text=True, stdout=subprocess.PIPE)
    assert done.returncode == 0, done.stdout
    assert output.stat().st_size < 1 << 20
    return json.loads(done.stdout)["peak_memory_bytes"]


assert compile_all(1 << 30, library.with_suffix(".o")) < 1 << 29

SIZE = 1 << 20
compile_all(SIZE, library)
loaded = ctypes.CDLL(library)
for place in PLACES:
    for kind, (*_, expected) in ELEMENTS.items():
        function = loaded[f"model_{place}_{kind}"]
        function.restype = ctypes.c_double
        for index in (0, SIZE - 1):
            assert function(ctypes.c_int64(index)) == expected, (place, kind, index)
