# RUN: %python %s %t
"""The versions of ops, and the oldest release that a file asks for."""

import re

from tflite_files import SOURCES, decode, export, export_text

F = "tensor<2xf32>"


def write(name, body, stated, *flags, x=F, y=F, notes=""):
    """Gives the versions of the ops, and the bytes of min_runtime_version."""
    path = export_text(name, f"""
    module attributes {{tfl.metadata = {{min_runtime_version = "{stated}"}} {notes}}} {{
      func.func @main(%x: {x}) -> {y} {{ {body} return %y : {y} }}
    }}""", *flags)
    model = decode(path)
    assert decode(export("again", path))["opcodes"] == model["opcodes"]
    release = bytes(model["buffers"][model["metadata"][0]["buffer"]]["bytes"])
    return [code["version"] for code in model["opcodes"]], release


def padded(release):
    return release.encode().ljust(16, b"\0")


# Releases are compared as numbers, and a higher one stays as it is.
GELU = f'%y = "tfl.gelu"(%x) : ({F}) -> {F}'
for stated in "1.5.0", "2.8.9\\00\\00", "\\00\\00", "", "2.8.0-rc1":
    assert write("gelu", GELU, stated) == ([1], padded("2.9.0")), stated
for stated in "2.9.0", "2.10.0", "2.15.0-rc1":
    assert write("gelu", GELU, stated) == ([1], stated.encode()), stated
assert write("noted", GELU, "1.5.0", notes=", mlird.op_versions = {gelu = 3 : i32}") == (
    [3], padded("2.23.0"))

# The pass brings in a newer op, and a newer version of an old one.
CLAMP = f"""%one = arith.constant dense<1.0> : tensor<f32>
    %r = "tfl.relu"(%x) : ({F}) -> {F}
    %y = "tfl.minimum"(%one, %r) : (tensor<f32>, {F}) -> {F}"""
assert write("clamp", CLAMP, "1.14.0") == ([1, 1], b"1.14.0")
assert write("clamp", CLAMP, "1.14.0", "-p", "tfl-optimize") == ([1], padded("2.10.0"))
CUBE = "tensor<2x2x2xf32>"
DENSE = f"""%none = "tfl.no_value"() <{{value}}> : () -> none
    %w = arith.constant dense<1.0> : tensor<2x2xf32>
    %shape = arith.constant dense<2> : tensor<3xi32>
    %d = "tfl.fully_connected"(%x, %w, %none) <{{weights_format = "DEFAULT"}}>
        : ({CUBE}, tensor<2x2xf32>, none) -> tensor<4x2xf32>
    %y = "tfl.reshape"(%d, %shape) : (tensor<4x2xf32>, tensor<3xi32>) -> {CUBE}"""
assert write("dense", DENSE, "1.5.0", x=CUBE, y=CUBE) == ([1, 1], b"1.5.0")
assert write("dense", DENSE, "1.5.0", "-p", "tfl-optimize", x=CUBE, y=CUBE) == (
    [5], padded("2.0.0"))

# A type that came after 2.19 has no version there, but the file does need a later release.
for kind, element, result, version, release in [
    ("equal", "i16", "i1", 4, "2.13.0"),
    ("not_equal", "i16", "i1", 1, "2.21.0"),
    ("add", "f16", "f16", 1, "2.23.0"),
]:
    x, y = f"tensor<2x{element}>", f"tensor<2x{result}>"
    body = f'%y = "tfl.{kind}"(%x, %x) : ({x}, {x}) -> {y}'
    assert write(kind, body, "", x=x, y=y) == ([version], padded(release)), kind


def join_strings(name):
    return re.sub(r'"\s+"', "", (SOURCES / name).read_text())


# Every op has a release, for every version that a rule can give it.
rows = re.findall(r'\{"([\w ]+)",\s+"([\d. ]+)"\}', join_strings("Releases.cpp"))
releases = {kind: each.split() for kinds, each in rows for kind in kinds.split()}
operators = re.findall(r'\{"(\w+)",\s+\d+,', join_strings("Operators.cpp"))
assert set(operators) - set(releases) == {"custom"}
rules = join_strings("Versions.cpp")
by_type = re.findall(r'\{"([\w ]+)",\s+\w+, \{(.*?)\}\}', rules)
by_feature = re.findall(r'rule\("(\w+)",(.*?)\);', rules, re.DOTALL)
assert len(by_type) > 40 and len(by_feature) > 20
for kinds, versions in by_type + by_feature:
    for kind in kinds.split():
        assert max(map(int, re.findall(r"[=,]\s+(\d+)(?:,|\}|$)", versions))) <= len(releases[kind])
