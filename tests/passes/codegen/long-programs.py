# RUN: %python %s
"""Programs that are long enough to be split into several functions still give their values."""

from long_programs import KINDS
from native_object import NativeObject
from value_suite import assert_matches, lower

for name, kind in KINDS.items():
    program = kind.generate(3 * kind.size)
    text = lower(program.text)
    assert ".part." in lower(text, "lower-to-llvm"), f"{name} is too short to be split"
    outputs = NativeObject(text).call("main", *program.inputs)
    assert len(outputs) == len(program.outputs), name
    for actual, expected in zip(outputs, program.outputs):
        assert_matches(actual, expected)
