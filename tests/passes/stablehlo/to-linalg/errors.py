# RUN: %python %s
"""Ops that pass the verifier but cannot be lowered give an error that names the cause."""

import re
import subprocess

from stablehlo_suite import reducer


def refuses(op, inputs, result, message, attributes="", region=""):
    """Types are given without `tensor<>`. Casts hide the inputs' sizes from the verifier."""
    known = [f"tensor<{type}>" for type in inputs.split()]
    types = [re.sub(r"(?<=[<x])\d+x", "?x", type) for type in known]
    names = [f"%x{i}" for i in range(len(types))]
    parameters = ", ".join(f"%in{i}: {type}" for i, type in enumerate(known))
    casts = [f"%x{i} = tensor.cast %in{i} : {known[i]} to {type}" for i, type in enumerate(types)]
    text = f"""func.func @main({parameters}) {{
      {" ".join(casts)}
      %y = "{op if "." in op else "stablehlo." + op}"({", ".join(names)}) {region} {{{attributes}}}
        : ({", ".join(types)}) -> tensor<{result}>
      return
    }}"""
    done = subprocess.run(["mlird", "compile", "-", "-p", "stablehlo-to-linalg"], input=text,
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and message in done.stderr, f"{text}\n{done.stderr}"


def lists(**values):
    return ", ".join(f"{name} = array<i64: {value}>" for name, value in values.items())


def body(type):
    return "({" + reducer("add", type) + "})"


refuses("cholesky", "2x2xi32", "2x2xi32", "expected matrices of floats or complex numbers")
refuses("custom_call", "", "f32", "unsupported operators: stablehlo.custom_call(mine) (1)",
        'call_target_name = "mine"')
refuses("add", "2xf32 2xf32", "2xf32", "attribute 'fast' is not supported", "fast")

refuses("add", "2xf32 1xf32", "?xf32", "expected the shape [2], but got [1]")
refuses("add", "2xf32 2xf32", "3xf32", "but its shape is [2]")
refuses("select", "1xi1 2xf32 2xf32", "?xf32", "expected the shape [2], but got [1]")
refuses("clamp", "1xf32 2xf32 f32", "?xf32", "expected the shape [2], but got [1]")
refuses("chlo.broadcast_add", "2xf32 3xf32", "?xf32", "do not broadcast")
refuses("chlo.broadcast_add", "2x2x2xf32 2x2xf32", "?x?x?xf32", "must list 2 dimensions in order",
        lists(broadcast_dimensions="2, 1"))
refuses("chlo.broadcast_compare", "f32 f32", "i1", "has an unknown value",
        "comparison_direction = #chlo<comparison_direction UP>")
refuses("chlo.lgamma", "complex<f32>", "complex<f32>", "elements of complex<f32> are not")
refuses("chlo.next_after", "f8E5M2 f8E5M2", "f8E5M2", "elements of f8E5M2 are not supported")
refuses("compare", "i32 i32", "i1", "'compare_type' does not fit",
        "comparison_direction = #stablehlo<comparison_direction LT>, "
        "compare_type = #stablehlo<comparison_type TOTALORDER>")
refuses("bitcast_convert", "3xi8", "i32", "the last dimension must have size 4")
refuses("bitcast_convert", "i8", "i32", "out of range for rank 0")
refuses("bitcast_convert", "f6E2M3FN", "i8", "cannot read f6E2M3FN as i8")
refuses("convert", "f32", "!quant.uniform<i8:f32, 1.0>", "cannot convert f32")

refuses("reshape", "6xf32", "4xf32", "cannot reshape [6] to [4]")
refuses("reshape", "6xf32", "?xf32", "must have a static shape")
refuses("concatenate", "2x2xf32 2x3xf32", "?x?xf32", "expected the shape", "dimension = 0")
refuses("broadcast_in_dim", "2xf32", "2x3xf32", "does not broadcast", lists(broadcast_dimensions=1))
refuses("slice", "4xf32", "5xf32", "is not within the shape [4]",
        lists(start_indices=0, limit_indices=5, strides=1))
refuses("real_dynamic_slice", "4xf32 2xi32 2xi32 2xi32", "?xf32", "input 1 must have 1 entries")
refuses("dynamic_slice", "4xf32 i32", "5xf32", "does not fit", lists(slice_sizes=5))
refuses("dynamic_update_slice", "4xf32 5xf32 i32", "?xf32", "does not fit")
refuses("pad", "4xf32 f32", "?xf32", "leaves a negative size",
        lists(edge_padding_low=-5, edge_padding_high=0, interior_padding=0))

refuses("reduce", "4xf32 f32", "i32", "does not promote", lists(dimensions=0), body("int32"))
refuses("map", "4xf32 1xf32", "?xf32", "expected the shape", lists(dimensions=0), body("float32"))

refuses("sine", "f64", "f64", "a tolerance cannot be promised for f64", "result_accuracy = "
        "#stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>")
refuses("custom_call", "4xf32 f32", "?xf32", "the option 'reduction_dim' is missing",
        'call_target_name = "ApproxTopK"')
refuses("custom_call", "f32 f32 0xi32 0xi32 0xi32 0xi32 0x2xi32", "f32", "must name a function",
        'call_target_name = "stablehlo.dynamic_reduce_window"')
