"""Fixtures for the tests of mlird check."""

import json
from pathlib import Path

import pytest

from service import Server

STATUSES = {"same": 0, "differs": 6, "not-checked": 7}
# The pass whose fault each test chooses: it makes %broken true.
BREAK = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %flags = transform.structured.match attributes {switch} in %root
        : (!transform.any_op) -> !transform.any_op
    %true = transform.param.constant true -> !transform.any_param
    transform.annotate %flags "value" = %true : !transform.any_op, !transform.any_param
    transform.yield
  }
}"""


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


@pytest.fixture
def check(server):
    """Gives the JSON object, which must have this verdict."""

    def run(verdict, *arguments, **options):
        done = server.run("mlird", "check", *arguments, "--json", **options)
        assert done.returncode == STATUSES[verdict], done.stdout + done.stderr
        reply = json.loads(done.stdout)
        assert reply["verdict"] == verdict
        return reply

    return run


@pytest.fixture
def breakable():
    """Writes a module whose `BROKEN` lines define %broken, and gives the arguments to check it."""

    def write(text):
        Path("break.mlir").write_text(BREAK)
        Path("m.mlir").write_text(text.replace("BROKEN", "%broken = arith.constant {switch} false"))
        return "m.mlir", "--transform", "break.mlir"

    return write


@pytest.fixture
def scalar(breakable):
    """The same for a function of %x, which gives %right before the pass and %wrong after it."""

    def write(type, body, result=None):
        result = result or type
        return breakable(f"""
            func.func @f(%x: {type}) -> {result} {{
              BROKEN
              {body}
              %y = arith.select %broken, %wrong, %right : {result}
              return %y : {result}
            }}""")

    return write
