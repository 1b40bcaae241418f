"""Builds program.c from the header of a model of each front end, as C and as C++, and runs it."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from model_case import Case
from native_object import COUNTING
from service import Server

HERE = Path(__file__).parent
FIELD = re.compile(r"^  (?:struct \{ const (\w+) \*data.*\} |(?:const )?(\w+) \*)(\w+);$", re.M)
OUT_OF_RANGE = r"2 node '.+: .*1000000 is out of range"

# The call, the names of its inputs, and what a huge value in an integer input causes.
CASES = [
    ("onnx/text_encoder", 0, ["inputs_0", "inputs_1"], OUT_OF_RANGE),
    ("tf/recommender", 0, ["users"], OUT_OF_RANGE),
    ("tf/trained_classifier", 1, ["x", "labels"], None),
    ("stablehlo/dynamic_attention", 0, ["x"], None),
    ("tflite/transformer", 0, ["args_0"], OUT_OF_RANGE),
]
LANGUAGES = [["cc", "-std=c99"], ["c++", "-std=c++17", "-x", "c++"]]


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


def read_fields(header, struct):
    """The type and name of each, and whether it has sizes."""
    body = re.search(rf"typedef struct {struct} \{{(.*?)^\}}", header, re.S | re.M)[1]
    found = FIELD.findall(body)
    return [(dynamic or static, name, bool(dynamic)) for dynamic, static, name in found]


def define_array(type, name, array):
    values = ", ".join(repr(x) for x in (array * 1).ravel().tolist())
    return f"static const {type} {name}[] = {{{values}}};\n"


def write_case(header, call, out_of_range):
    """Returns case.h, and a pattern for what the program prints after each mistake."""
    text = f"""#define RUN mlird_model_run_{call.entry}
        typedef mlird_model_inputs_{call.entry} Inputs;
        typedef mlird_model_outputs_{call.entry} Outputs;\n"""
    setting, mistakes = "", []
    fields = read_fields(header, f"mlird_model_inputs_{call.entry}")
    for (type, name, is_dynamic), array in zip(fields, call.inputs, strict=True):
        data = f"in->{name}" + (".data" if is_dynamic else "")
        text += define_array(type, f"good_{name}", array)
        setting += f"{data} = good_{name};\n"
        mistakes.append((f"{data} = NULL", f"1 input '{name}' is a null pointer"))
        if is_dynamic:
            setting += "".join(f"in->{name}.sizes[{n}] = {s};\n" for n, s in enumerate(array.shape))
            last = f"in->{name}.sizes[{array.ndim - 1}]"
            mistakes.append((f"{last} = -5", f"1 input '{name}' .* -5 "))
        if array.dtype.kind == "i" and out_of_range:
            text += define_array(type, f"bad_{name}", np.full_like(array, 1000000))
            mistakes.append((f"{data} = bad_{name}", out_of_range))
    for number, (statement, _) in enumerate(mistakes, 1):
        setting += f"if (bad == {number}) {statement};\n"

    members, pointing, writing = "char unused;", "(void)out, (void)memory;", ""
    fields = read_fields(header, f"mlird_model_outputs_{call.entry}")
    for (type, name, is_dynamic), array in zip(fields, call.outputs, strict=True):
        if is_dynamic:
            writing += "".join(
                f"assert(out->{name}.sizes[{n}] == {s});" for n, s in enumerate(array.shape)
            )
        else:
            members += f"{type} {name}[{array.size}];"
            pointing += f"out->{name} = memory->{name};"
        writing += f"fwrite(out->{name}{'.data' * is_dynamic}, 1, {array.nbytes}, file);\n"
    text += f"""enum {{ MISTAKE_COUNT = {len(mistakes)} }};
        typedef struct {{ {members} }} Memory;
        static void set_inputs(Inputs *in, int bad) {{ {setting} }}
        static void set_outputs(Outputs *out, Memory *memory) {{ {pointing} }}
        static void write_outputs(const Outputs *out, FILE *file) {{ {writing} }}\n"""
    return text, [pattern for _, pattern in mistakes]


@pytest.mark.parametrize("name, number, input_names, out_of_range", CASES)
def test_program(server, tmp_path, name, number, input_names, out_of_range):
    case = Case(HERE / name)
    call = case.calls[number]
    for output in "model.h", "model.o":
        flags = ["--symbol-prefix=model", "-o", tmp_path / output]
        done = server.run("mlird", "compile", case.source, *flags)
        assert done.returncode == 0, done.stderr
    header = (tmp_path / "model.h").read_text()
    fields = read_fields(header, f"mlird_model_inputs_{call.entry}")
    assert [field for _, field, _ in fields] == input_names
    text, patterns = write_case(header, call, out_of_range)
    (tmp_path / "case.h").write_text(text)
    allocator, wrapping = COUNTING
    subprocess.run(["cc", "-c", allocator, "-o", "allocator.o"], cwd=tmp_path, check=True)

    for compiler in LANGUAGES:
        subprocess.run(
            [*compiler, "-Wall", "-Wextra", "-Werror", "-I.", HERE / "program.c", "-x", "none"]
            + ["model.o", "allocator.o", wrapping, "-pthread", "-lm", "-o", "program"],
            cwd=tmp_path,
            check=True,
        )
        printed = subprocess.check_output(["./program"], cwd=tmp_path, text=True)
        *lines, failed_allocations = printed.splitlines()
        for pattern, line in zip(patterns, lines, strict=True):
            assert re.match(pattern, line), line
        promise = f"// It allocates no memory.\nmlird_status mlird_model_run_{call.entry}("
        assert (failed_allocations == "0") == (promise in header)
        for file in "first.bin", "second.bin", "afterwards.bin":
            with open(tmp_path / file, "rb") as stream:
                for expected in call.outputs:
                    actual = np.fromfile(stream, expected.dtype, expected.size)
                    assert not case.difference(actual.reshape(expected.shape), expected)
