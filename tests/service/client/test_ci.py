"""Annotations for GitHub Actions, and --werror."""

import json
import re
from pathlib import Path

import pytest
from helpers import compile_add, compile_json, fault

GITHUB = ("--diagnostics-format", "github")
REDEFINES = "func.func private @f()\n\nfunc.func private @f()\n"


def commands(done):
    """The lines that a runner would act on."""
    lines = re.split("[\r\n]", done.stdout + "\n" + done.stderr)
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


def annotate(server, *arguments, **options):
    environment = server.environment | {"GITHUB_WORKSPACE": str(Path.cwd())}
    return server.run("mlird", "compile", *GITHUB, *arguments, env=environment, **options)


def test_error_and_note_are_on_their_lines(serve):
    Path("models").mkdir()
    Path("models/a,b.mlir").write_text(REDEFINES)
    done = annotate(serve(), "a,b.mlir", cwd="models")
    assert done.returncode == 1
    assert commands(done) == [
        "::error file=models/a%2Cb.mlir,line=3,col=1,title=mlird::redefinition of symbol named 'f'"
        "%0Aa,b.mlir:1:1: note: see existing symbol definition here",
        "::notice file=models/a%2Cb.mlir,line=1,col=1,title=mlird note::"
        "see existing symbol definition here",
    ]


@pytest.mark.parametrize("pipeline, status, start", [
    (fault("abort"), 3, "::error file=add.mlir,title=mlird explain compiler-crash::the compiler"),
    (fault("recurse"), 4, "::error file=add.mlir,title=mlird explain limit-stack::the job ran"),
    ("csee", 1, "::error file=add.mlir,title=mlird explain unknown-pass::"),
])
def test_what_has_no_line_is_put_on_the_input(serve, pipeline, status, start):
    done = annotate(serve(), "add.mlir", "-p", pipeline)
    [command] = commands(done)
    assert done.returncode == status and command.startswith(start)


@pytest.mark.parametrize("flags", [[], ["--json"], ["--timing"]])
def test_diagnostics_issue_no_command(serve, flags):
    name = "::stop\n::stop ##[stop].mlir"
    symbol = r'@"x\0A::stop::\0D::stop::\0A\C2\A0::stop::%0A##[stop]"'
    Path(name).write_text(f"func.func private {symbol}() " * 2)
    Path("excerpt.mlir").write_text(" \t::stop:: ##[stop]\n")
    done = annotate(serve(), name, "excerpt.mlir", *flags)
    first, second = commands(done)
    assert first.startswith("::error file=") and "%250A" in first
    assert second.startswith("::error file=excerpt.mlir,line=1,")
    assert "##[" not in done.stdout + done.stderr


@pytest.mark.parametrize("attribute", ['"##[stop]"', "#x.y<\n  ::stop::>"])
def test_result_with_a_command_goes_only_to_a_file(serve, attribute):
    Path("a.mlir").write_text(f"module attributes {{x.a = {attribute}}} {{}}")
    server = serve(faulty=False)
    words = ["a.mlir", "--allow-unregistered-dialect", "-p", "print-ir"]
    for target in [], ["-o", "/dev/stdout"], ["-o", "/dev/stderr"]:
        done = annotate(server, *words, *target)
        [command] = commands(done)
        assert done.returncode == 1 and "write it to a file" in command
    done = annotate(server, *words, "-o", "out.mlir")
    assert (done.returncode, commands(done)) == (0, []) and "stop" in done.stderr
    assert attribute in Path("out.mlir").read_text()
    done = annotate(server, *words, "--json")
    assert commands(done) == [] and attribute in json.loads(done.stdout)["output"]


def test_werror(serve):
    server = serve()
    done = annotate(server, "add.mlir", "-p", fault("warn", 1))
    assert done.returncode == 0 and commands(done)[0].startswith("::warning file=add.mlir,line=1,")
    done = compile_add(server, fault("warn", 1), "--werror", "-o", "out.mlir")
    assert (done.returncode, done.stdout) == (1, "") and not Path("out.mlir").exists()
    [error] = compile_json(server, "add.mlir", "-p", fault("warn", 1), "--werror")["diagnostics"]
    assert (error["severity"], error["code"]) == ("error", "warning-as-error")
    assert compile_add(server, "cse", "--werror").returncode == 0
