# RUN: %python %s %S/Inputs
"""Artifacts and exports that are cut short, changed, or of another release."""

import random
import subprocess
import sys
from pathlib import Path

ARTIFACT, OLD, EXPORT = (
    Path(sys.argv[1], name).read_bytes()
    for name in ("v1.17.0.mlirbc", "v0.9.0.mlirbc", "platforms.jaxexport"))


def compile_bytes(content):
    result = subprocess.run(["mlird", "compile", "-"], input=content, capture_output=True)
    return result.returncode, result.stdout, result.stderr.decode(errors="replace")


def refuse(content, *phrases):
    status, _, error = compile_bytes(content)
    assert status == 1 and all(phrase in error for phrase in phrases), (status, error)


def varint(number):
    return b"\0" + number.to_bytes(8, "little")


def varints(*numbers):
    return b"".join(map(varint, numbers))


def module_with(*attributes):
    """An empty module, at the location that the last of some builtin attributes is."""
    def section(id, content):
        return bytes([id]) + varint(len(content)) + content

    sizes = varints(*(len(attribute) << 1 | 1 for attribute in attributes))
    body = varints(1 << 1, 1, 0, 0)
    return b"ML\xefR\x01StableHLO_v0.9.0\0" + b"".join([
        section(0, varints(2, 7, 8) + b"builtin\0module\0"),
        section(1, varints(1, 0, 0, 1, 1)),
        section(2, b"".join(attributes)),
        section(3, varints(len(attributes), 0, 0, len(attributes)) + sizes),
        section(4, varints(1 << 1, 0) + b"\x10" + varint(len(attributes) - 1) + body),
    ])


for size in 30, 200, len(ARTIFACT) // 2, len(ARTIFACT) - 1:
    refuse(ARTIFACT[:size], "the StableHLO artifact is truncated or damaged")
for size in 100, 200, len(EXPORT) // 2:
    refuse(EXPORT[:size], "the JAX export is truncated or damaged")

# A later release is refused, but the third number of a version changes nothing.
expected = compile_bytes(ARTIFACT)[1]
assert compile_bytes(ARTIFACT.replace(b"v1.17.0", b"v1.20.9")) == (0, expected, "")
refuse(ARTIFACT.replace(b"v1.17.0", b"v1.21.0"), "too new", "1.21.0", "1.20.0")
refuse(ARTIFACT.replace(b"v1.17.0", b"v2.0.0"), "too new", "2.0.0", "1.20.0")
refuse(ARTIFACT.replace(b"sort_v1", b"sort_v9"), 'has the op "vhlo.sort_v9"')

# The first releases had MLIR's name as the producer.
assert compile_bytes(OLD.replace(b"StableHLO_v0.9.0", b"MLIR17.0.0git")) == (0, expected, "")

UNKNOWN, CALL_SITE, FUSED = 15, 10, 12
assert compile_bytes(module_with(varint(UNKNOWN), varints(CALL_SITE, 0, 0)))[0] == 0
refuse(module_with(varints(CALL_SITE, 0, 0)), "nest too deeply")
doubling = [varints(CALL_SITE, index, index) for index in range(60)]
refuse(module_with(varint(UNKNOWN), *doubling), "nest too deeply")
refuse(module_with(varints(FUSED, 1 << 60)), "a list ends early")
refuse(module_with(varints(CALL_SITE, 7, 7)), "out of range")

random.seed(0)
for original in ARTIFACT, OLD, EXPORT:
    for _ in range(25):
        changed = bytearray(original)
        changed[random.randrange(len(changed))] = random.randrange(256)
        status, _, error = compile_bytes(changed)
        assert status == 0 or status == 1 and "error: " in error, (status, error)
