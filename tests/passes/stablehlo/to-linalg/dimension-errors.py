# RUN: %python %s
"""Valid ops with one attribute spoiled give an error, from the verifier or from the lowering."""

import re
import subprocess

import numpy as np

from operator_suite import Input
from stablehlo_suite import StablehloSuite, reducer

ADD = reducer("add", np.float32)
GREATER = """^bb0(%a: tensor<f32>, %b: tensor<f32>):
  %p = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  stablehlo.return %p : tensor<i1>"""
HUGE = 2**63 - 1


def compile_text(text):
    command = ["mlird-opt", "--stablehlo-to-linalg"]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


def check(operator, inputs, outputs, spoilers, **attributes):
    """A shape stands for floats. A spoiler replaces its first text by each of the others."""
    inputs, outputs = (
        [np.zeros(x, np.float32) if isinstance(x, tuple) else x for x in values]
        for values in (inputs, outputs)
    )
    for form in ("static", "dynamic"):
        given = [Input(x, "static" if x.dtype == np.int32 else form) for x in inputs]
        valid = StablehloSuite().node(operator, given, outputs, **attributes).text
        done = compile_text(valid)
        assert done.returncode == 0, done.stderr
        for right, *wrongs in spoilers:
            assert right in valid, right
            for wrong in wrongs:
                done = compile_text(valid.replace(right, wrong))
                assert done.returncode == 1 and "error: " in done.stderr, (wrong, done)


def lists(name, right, *more):
    wrongs = [[], [-1], [9], [HUGE], right * 2, *more]
    return [f"{name} = {value}" for value in (right, *wrongs)]


def arrays(name, right, *more):
    wrongs = [right + [1], [-1] + right[1:], *more]
    return [re.sub(r"\[(.*)]", r"array<i64: \1>", f"{name} = {v}") for v in (right, *wrongs)]


def numbers(name, *values):
    return [f"{name} = {value}" for value in values]


check(
    "dot_general",
    [(2, 3, 4), (2, 4, 5)],
    [(2, 3, 5)],
    [
        lists("lhs_batching_dimensions", [0], [2]),
        lists("rhs_contracting_dimensions", [1], [0]),
    ],
    dot_dimension_numbers="#stablehlo.dot<lhs_batching_dimensions = [0], "
    "rhs_batching_dimensions = [0], lhs_contracting_dimensions = [2], "
    "rhs_contracting_dimensions = [1]>",
)
check(
    "convolution",
    [(2, 5, 4), (2, 2, 6)],
    [(2, 4, 6)],
    [
        ["[b, 0, f]x[0, i, o]->[b, 0, f]", "[b, f]x[i, o]->[b, f]"],
        arrays("window_strides", [1], [0], [HUGE]),
        arrays("lhs_dilation", [1], [0], [HUGE]),
        numbers("batch_group_count", 1, 0, 2),
        numbers("feature_group_count", 2, 0, -2),
        ["array<i1: true>", "array<i1: true, true>"],
        ["<0> : tensor<1x2xi64>", "<0> : tensor<2xi64>", f"<{HUGE}> : tensor<1x2xi64>"],
    ],
    dimension_numbers="#stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>",
    window_strides=[1],
    lhs_dilation=[1],
    window_reversal="array<i1: true>",
    padding="dense<0> : tensor<1x2xi64>",
    feature_group_count=2,
    batch_group_count=1,
)

WINDOW = {"window_dimensions": [2, 2], "window_strides": [1, 1]}
WINDOWS = [arrays("window_dimensions", [2, 2], [2], [0, 2]), arrays("window_strides", [1, 1], [1])]
check("reduce_window", [(3, 4), ()], [(2, 3)], WINDOWS, regions=[ADD], **WINDOW)
check(
    "select_and_scatter", [(3, 4), (2, 3), ()], [(3, 4)], WINDOWS, regions=[GREATER, ADD], **WINDOW
)

INDICES = np.zeros((2, 3, 1), np.int32)


def check_indexing(operator, inputs, outputs, attribute, names, more, **attributes):
    values = dict(zip(names.split(), [[2], [1], [0], [0], [1]]))
    spoilers = [lists(name, value) for name, value in values.items()]
    spoilers.append(numbers("index_vector_dim", 2, -1, 0, 4))
    listed = "".join(f"{name} = {value}, " for name, value in values.items())
    attributes[attribute] = f"#stablehlo.{operator}<{listed}index_vector_dim = 2>"
    check(operator, inputs, outputs, spoilers + more, **attributes)


check_indexing(
    "gather",
    [(2, 5, 4), INDICES],
    [(2, 3, 4)],
    "dimension_numbers",
    "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims "
    "start_index_map",
    [arrays("slice_sizes", [1, 1, 4], [1, 2, 4], [1, 1, -4], [1])],
    slice_sizes=[1, 1, 4],
)
check_indexing(
    "scatter",
    [(2, 5, 4), INDICES, (2, 3, 4)],
    [(2, 5, 4)],
    "scatter_dimension_numbers",
    "update_window_dims inserted_window_dims input_batching_dims scatter_indices_batching_dims "
    "scatter_dims_to_operand_dims",
    [],
    regions=[ADD],
)
check("sort", [(3,)], [(3,)], [numbers("dimension", 0, 1, -2)], regions=[GREATER], dimension=0)
check("chlo.top_k", [(3,)], [(2,), np.int32([0, 0])], [numbers("k", 2, -1)], k=2)
check(
    "batch_norm_training",
    [(2, 3), (3,), (3,)],
    [(2, 3), (3,), (3,)],
    [numbers("feature_index", 1, 2, -1)],
    epsilon=0.5,
    feature_index=1,
)
