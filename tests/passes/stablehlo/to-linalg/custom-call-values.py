# RUN: %python %s
"""The custom calls that JAX writes for symbolic shapes, for approx_max_k and as hints."""

import numpy as np

from mlir_text import tensor_type
from operator_suite import constant, runtime
from stablehlo_suite import StablehloSuite
from value_suite import lower

SCALARS = "(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1>"
COMPARED = ": (tensor<f32>, tensor<f32>) -> tensor<i1>\n return %p : tensor<i1>"
# They are public, and may end in either kind of return, as JAX has them.
COMPUTATIONS = f"""
func.func @greater{SCALARS} {{ %p = stablehlo.compare GT, %a, %b {COMPARED} }}
func.func @less{SCALARS} {{ %p = stablehlo.compare LT, %a, %b {COMPARED} }}
func.func @swapped{SCALARS} {{ %p = stablehlo.compare LT, %b, %a {COMPARED} }}
func.func @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {{
  %c = stablehlo.add %a, %b : tensor<f32>
  stablehlo.return %c : tensor<f32>
}}
func.func @both(%a: tensor<f32>, %i: tensor<i32>, %b: tensor<f32>, %j: tensor<i32>)
    -> (tensor<f32>, tensor<i32>) {{
  %c = stablehlo.add %a, %b : tensor<f32>
  %k = stablehlo.maximum %i, %j : tensor<i32>
  return %c, %k : tensor<f32>, tensor<i32>
}}
"""
random = np.random.default_rng(0)
suite = StablehloSuite(shared=COMPUTATIONS)
WINDOWS = '"stablehlo.dynamic_reduce_window"'


def reduce_windows(combine, x, start, sizes, strides, spreads, dilations, padding):
    for axis, (spread, (before, after)) in enumerate(zip(spreads, padding)):
        x = np.moveaxis(x, axis, 0)
        wide = np.full(((len(x) - 1) * spread + 1, *x.shape[1:]), start, x.dtype)
        wide[::spread] = x
        margins = [(max(before, 0), max(after, 0)), (0, 0)]
        wide = np.pad(wide, margins, constant_values=start)
        x = np.moveaxis(wide[max(-before, 0):len(wide) - max(-after, 0)], 0, axis)
    reach = (np.array(sizes) - 1) * dilations + 1
    y = np.empty(np.maximum((x.shape - reach) // strides + 1, 0), x.dtype)
    for place in np.ndindex(*y.shape):
        corner = np.array(place) * strides
        y[place] = combine.reduce(x[tuple(map(slice, corner, corner + reach, dilations))],
                                  axis=None, initial=start)
    return y


def window_function(computation, inputs, known):
    """`known` has the lists that are constant, and None for those that arrive with the call."""
    parts = [f"%x{i}: {tensor_type(x, x.ndim > 0)}" for i, x in enumerate(inputs)]
    results = ", ".join(tensor_type(x, True) for x in inputs if x.ndim)
    types, body = [part.split()[1] for part in parts], ""
    for i, values in enumerate(known, len(inputs)):
        types.append("tensor<2x2xi32>" if i == len(inputs) + 4 else "tensor<2xi32>")
        if values is None:
            parts.append(f"%x{i}: {types[-1]}")
        else:
            body += f"%x{i} = stablehlo.constant dense<{values}> : {types[-1]}\n"
    names = ", ".join(f"%y{i}" for i in range(len(inputs) // 2))
    return suite.function(f"""({", ".join(parts)}) -> ({results}) {{
      {body}{names} = stablehlo.custom_call @{WINDOWS}(
        {", ".join(f"%x{i}" for i in range(len(types)))})
        {{called_computations = [@{computation}]}} : ({", ".join(types)}) -> ({results})
      return {names} : {results}
    }}""")


x, tags = np.float32(random.integers(-9, 9, (7, 5))), np.int32(random.integers(0, 99, (7, 5)))
inputs = [x, tags, np.asarray(np.float32(1)), np.asarray(np.int32(-1))]
fixed = [[2, 1], [1, 2], [3, 1]]
with_any_steps = window_function("both", inputs, [None] * 5)
with_fixed_steps = window_function("both", inputs, [None, *fixed, None])
for _ in range(20):
    sizes, *steps = np.int32(random.integers(1, 4, (4, 2)))
    padding = np.int32(random.integers(-2, 4, (2, 2)))
    for function, used, passed in (with_any_steps, steps, steps), (with_fixed_steps, fixed, []):
        outputs = [reduce_windows(combine, values, start, sizes, *used, padding)
                   for combine, values, start in zip([np.add, np.maximum], inputs, inputs[2:])]
        function.gives([*inputs, sizes, *passed, padding], outputs)
with_any_steps.aborts([*inputs, sizes, 0 * sizes, sizes, sizes, padding], "the strides")
with_fixed_steps.aborts([*inputs, -sizes, padding], "the window's sizes")

# A cumsum of a symbolic length is a scan, unless the window is short or the padding counts.
for is_reversed in False, True:
    order = "%zero, %pad" if is_reversed else "%pad, %zero"
    function = suite.function(f"""(%x: tensor<?xf32>, %start: tensor<f32>, %size: tensor<1xi32>)
        -> tensor<?xf32> {{
      %zero = stablehlo.constant dense<0> : tensor<1xi32>
      %one = stablehlo.constant dense<1> : tensor<1xi32>
      %pad = stablehlo.subtract %size, %one : tensor<1xi32>
      %row = stablehlo.concatenate {order}, dim = 0
        : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
      %padding = stablehlo.reshape %row : (tensor<2xi32>) -> tensor<1x2xi32>
      %y = stablehlo.custom_call @{WINDOWS}(%x, %start, %size, %one, %one, %one, %padding)
        {{called_computations = [@sum]}} : (tensor<?xf32>, tensor<f32>, tensor<1xi32>,
        tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<?xf32>
      return %y : tensor<?xf32>
    }}""")
    assert "f64" in lower(COMPUTATIONS + function.text), "a scan keeps its total in f64"
    for start, size in (0, 7), (0, 9), (0, 3), (2, 7):
        padding = [(0, size - 1) if is_reversed else (size - 1, 0), (0, 0)]
        y = reduce_windows(np.add, x[:, :1], start, [size, 1], [1, 1], [1, 1], [1, 1], padding)
        function.gives([x[:, 0], np.float32(start), np.int32([size])], y[:, 0])

keys = np.float32(random.permutation(60).reshape(3, 20))
labels = np.int32(random.integers(0, 99, keys.shape))
starts = [np.float32(-np.inf), np.int32(-1)]


def best(sign, k, axis):
    order = np.argsort(sign * keys, axis).take(range(k), axis)
    return [np.take_along_axis(values, order, axis) for values in (keys, labels)]


for comparator, sign in ("greater", -1), ("less", 1), ("swapped", -1):
    for k, axis in (3, 1), (1, 1), (2, 0):
        options = f"aggregate_to_topk = true, recall_target = 0.9 : f32, reduction_dim = {axis}"
        suite.check("custom_call", [keys, labels, *starts], best(sign, k, axis), ["static"],
                    call_target_name='"ApproxTopK"', called_computations=f"[@{comparator}]",
                    **{"mhlo.backend_config": f"{{{options}, top_k = {k}}}"})
    function = suite.function(f"""(%x: tensor<?x?xf32>, %l: tensor<?x?xi32>, %a: tensor<f32>,
        %b: tensor<i32>, %k: tensor<i32>, %s: tensor<2xi32>)
        -> (tensor<?x?xf32>, tensor<?x?xi32>) {{
      %y:2 = stablehlo.custom_call @stablehlo.dynamic_approx_top_k(%x, %l, %a, %b, %k, %s, %s) {{
        called_computations = [@{comparator}],
        indices_of_shape_operands = dense<[5, 6]> : tensor<2xi64>,
        mhlo.backend_config = {{aggregate_to_topk = true, reduction_dim = 1}}
      }} : (tensor<?x?xf32>, tensor<?x?xi32>, tensor<f32>, tensor<i32>, tensor<i32>,
            tensor<2xi32>, tensor<2xi32>) -> (tensor<?x?xf32>, tensor<?x?xi32>)
      return %y#0, %y#1 : tensor<?x?xf32>, tensor<?x?xi32>
    }}""")
    for k in 1, 6, 20:
        function.gives([keys, labels, *starts, np.int32(k), np.int32([3, k])], best(sign, k, 1))
    function.aborts([keys, labels, *starts, np.int32(21), np.int32([3, 21])], "k is out of range")

suite.check("custom_call", [keys, labels, *starts], best(-1, 8, 1), ["static"],
            call_target_name='"ApproxTopK"', called_computations="[@greater]",
            api_version="4 : i32",
            backend_config="{aggregate_to_topk = false, reduction_dim = 1, top_k = 2}")
tied = [np.float32([4, 7, 7, 0]), np.int32([0, 1, 2, 3]), *starts]
for k, places in (1, [2]), (2, [1, 2]):
    suite.check("custom_call", tied, [np.float32([7] * k), np.int32(places)], ["static"],
                call_target_name='"ApproxTopK"', called_computations="[@greater]",
                backend_config=f"{{aggregate_to_topk = true, reduction_dim = 0, top_k = {k}}}")

order = np.int32(np.argsort(-keys)[:, :4])
for k in runtime(4, np.int32), constant(4, np.int32):
    suite.check("custom_call", [keys, k], [np.take_along_axis(keys, order, 1), order],
                call_target_name='"stablehlo.dynamic_top_k"')

for target in "LayoutConstraint", "annotate_device_placement":
    suite.check("custom_call", [x], x, ["static"], call_target_name=f'"{target}"')
suite.function("""() -> tensor<2xi8> {
  %y = stablehlo.custom_call @AllocateBuffer() : () -> tensor<2xi8>
  stablehlo.custom_call @dce_sink(%y) {has_side_effect = true} : (tensor<2xi8>) -> ()
  sdy.sharding_group %y group_id=0 : tensor<2xi8>
  return %y : tensor<2xi8>
}""").gives([], np.int8([0, 0]))
suite.run()

# A function that a custom call applies is no entry point.
lowered = lower(COMPUTATIONS + with_any_steps.text)
assert "@both" not in lowered and "@sum" in lowered
