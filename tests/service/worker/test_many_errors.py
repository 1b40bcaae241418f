"""The work for an error does not grow with the input, or with the number of other errors."""

import json
from pathlib import Path

import pytest

from long_programs import with_errors


def report(server, text, *flags):
    Path("bad.mlir").write_text(text)
    return server.run("mlird", "compile", "bad.mlir", *flags)


@pytest.mark.parametrize("separator", ["\n", " "])
def test_the_report_grows_as_the_errors_do(serve, separator):
    server = serve()
    for flags in [], ["--json"], ["--diagnostics-format=github"]:
        sizes = []
        for count in 200, 2000:
            done = report(server, with_errors(count, separator), *flags)
            printed = done.stdout + done.stderr
            assert done.returncode == 1 and f"in function @f{count - 1}" in printed
            sizes.append(len(printed))
        assert sizes[1] < 11 * sizes[0]


def test_an_error_does_not_read_what_lies_before_it(serve):
    """A job that did would read 640 GB here. The timeout only ends such a hang."""
    padding, count = 32_000_000, 20_000
    text = " " * padding + with_errors(count, " ")
    reply = json.loads(report(serve(), text, "--json", "--timeout=60").stdout)
    assert reply["outcome"] == "error" and len(reply["diagnostics"]) == count
    assert reply["diagnostics"][-1]["column"] == text.rindex("return") + 1


@pytest.mark.parametrize("place, excerpt", [
    ("1:4", "// first\n   ^\n"),
    ("1:9", "// first\n        ^\n"),
    ("1:10", ""),
    ("3:8", "// last\n       ^\n"),
    ("3:9", ""),
    ("4:1", ""),
])
def test_only_a_place_within_its_line_is_quoted(serve, place, excerpt):
    text = f'// first\nfunc.func @f() -> i32 {{ return loc("bad.mlir":{place}) }}\n// last'
    assert report(serve(), text).stderr.partition("\n")[2] == excerpt
