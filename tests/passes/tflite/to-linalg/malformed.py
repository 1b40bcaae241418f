# RUN: %python %s
"""Damages the ops of the value tests at random. Each is lowered or refused by its own row."""

import random
import re
import runpy
import subprocess
from pathlib import Path
from unittest import mock

import numpy as np

from operator_suite import FORMS, Input
from tflite_suite import TFLiteSuite

ROUNDS = 6
DTYPES = [np.float32, np.float16, np.int8, np.int32, np.uint8, bool, np.complex64]
OPTIONS = [0, -1, 3, 2**31 - 1, -(2**31), True, 0.5, "SAME", [7]]
choose = random.Random(0)


def collect_cases():
    with mock.patch.object(TFLiteSuite, "check") as check, mock.patch.object(TFLiteSuite, "run"):
        for test in sorted(Path(__file__).parent.glob("*-values.py")):
            runpy.run_path(str(test))
    return check.call_args_list


def damage_input(x):
    array = x.array if x else np.zeros(2)
    shape = choose.choices(range(4), k=choose.randrange(6))
    return Input(
        choose.choice([
            np.ones(shape, array.dtype),
            np.ones(array.shape, choose.choice(DTYPES)),
            np.full(array.shape, choose.choice(OPTIONS[:5])).astype(array.dtype),
            array[None],
        ]),
        choose.choice(FORMS),
    )


def damage(operator, inputs, outputs, *_, **options):
    inputs = [
        x if x is None or isinstance(x, Input) else Input(np.asarray(x), choose.choice(FORMS))
        for x in inputs
    ]
    outputs = list(map(np.asarray, outputs if isinstance(outputs, list) else [outputs]))
    at, kind = choose.randrange(len(inputs)), choose.randrange(8)
    if kind == 0:
        inputs[at:] = choose.choice([[], [None]])
    elif kind == 1:
        outputs = [np.zeros((), choose.choice(DTYPES))] * choose.randint(1, 3)
    elif kind < 4 and options:
        options[choose.choice(list(options))] = choose.choice(OPTIONS)
    else:
        inputs[at] = damage_input(inputs[at])
    return TFLiteSuite().node(operator, inputs, outputs, **options).text


functions = [damage(*case.args, **case.kwargs) for case in collect_cases() * ROUNDS]
done = subprocess.run(
    ["mlird-opt", "--split-input-file", "--tfl-to-linalg"],
    input="// -----\n".join(functions),
    capture_output=True,
    text=True,
)
assert done.returncode == 1, done.stderr[-3000:]
errors = re.findall(r"error: (.*)", done.stderr)
strays = [error for error in errors if not re.match(r"'tfl\.\w+': ", error)]
assert not strays, strays
assert len(errors) + done.stdout.count("func.func") == len(functions)
assert len(errors) > len(functions) / 4
