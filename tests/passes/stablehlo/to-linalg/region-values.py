# RUN: %python %s
"""Reductions, control flow, calls and hints, against numpy."""

import numpy as np

from stablehlo_suite import StablehloSuite, reducer
from value_suite import USES_OBJECTS, lower

suite = StablehloSuite(shared="""
sdy.mesh @mesh = <["d"=2]>
func.func private @plus(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %c = stablehlo.add %a, %b : tensor<f32>
  return %c : tensor<f32>
}
""")
x = np.float32(np.random.default_rng(0).integers(-9, 9, (2, 3, 4)))
zero, one = np.float32(0), np.float32(1)

for axes in ([], [1], [2, 0], [0, 1, 2]):
    suite.check("reduce", [x, zero], x.sum(tuple(axes)), dimensions=axes,
                regions=[reducer("add", np.float32)])
suite.check("reduce", [x[:, :0], one], np.ones((2, 4), np.float32), dimensions=[1],
            regions=[reducer("multiply", np.float32)])
suite.check("reduce", [np.uint8([200, 100]), np.uint8(0)], np.uint32(300), dimensions=[0],
            regions=[reducer("add", np.uint32)])
suite.check("reduce", [np.complex64([1j, 2 + 1j]), np.complex64(1)], np.complex64(-1 + 2j),
            dimensions=[0], regions=[reducer("multiply", np.complex64)])
suite.check("reduce", [x, zero], x.sum(1), dimensions=[1], regions=["""
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = func.call @plus(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    stablehlo.return %c : tensor<f32>"""])
suite.check("reduce", [x, np.indices(x.shape)[2], np.float32(-np.inf), np.int64(0)],
            [x.max(2), x.argmax(2)], dimensions=[2], regions=["""
  ^bb0(%best: tensor<f32>, %at: tensor<i64>, %value: tensor<f32>, %index: tensor<i64>):
    %wins = stablehlo.compare GT, %value, %best : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %0 = stablehlo.select %wins, %value, %best : tensor<i1>, tensor<f32>
    %1 = stablehlo.select %wins, %index, %at : tensor<i1>, tensor<i64>
    stablehlo.return %0, %1 : tensor<f32>, tensor<i64>"""])
suite.check("map", [x, x * x], x - x * x, dimensions=[0, 1, 2],
            regions=[reducer("subtract", np.float32)])

# A region may hold tensors and loops of its own: this one doubles until it passes 10.
suite.check("map", [np.float32([1, 3, 20])], np.float32([16, 12, 20]), dimensions=[0], regions=["""
  ^bb0(%a: tensor<f32>):
    %limit = stablehlo.constant dense<10.0> : tensor<f32>
    %r = stablehlo.while(%v = %a) : tensor<f32> cond {
      %c = stablehlo.compare LT, %v, %limit : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %c : tensor<i1>
    } do {
      %next = stablehlo.add %v, %v : tensor<f32>
      stablehlo.return %next : tensor<f32>
    }
    stablehlo.return %r : tensor<f32>"""])

swap = suite.function("""(%n: tensor<ui8>, %x: tensor<?xf32>, %y: tensor<?xf32>)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<ui8>
  %one = stablehlo.constant dense<1> : tensor<ui8>
  %r:3 = stablehlo.while(%i = %zero, %a = %x, %b = %y) : tensor<ui8>, tensor<?xf32>, tensor<?xf32>
  cond {
    %c = stablehlo.compare LT, %i, %n, UNSIGNED : (tensor<ui8>, tensor<ui8>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<ui8>
    %sum = stablehlo.add %a, %y : tensor<?xf32>
    stablehlo.return %next, %b, %sum : tensor<ui8>, tensor<?xf32>, tensor<?xf32>
  }
  return %r#1, %r#2 : tensor<?xf32>, tensor<?xf32>
}""")
u, v = x[0, :2]
swap.gives([np.uint8(0), u, v], [u, v]).gives([np.uint8(1), u, v], [v, u + v])
swap.gives([np.uint8(200), u, v], [u + 100 * v, 101 * v])


def arm(value):
    return f"%k = stablehlo.constant dense<{value}> : tensor<i8>\nstablehlo.return %k : tensor<i8>"


for index, taken in ((-1, 4), (0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 4)):
    suite.check("case", [np.int32(index)], np.int8(taken), regions=list(map(arm, range(5))))
suite.check("case", [np.int32(3)], np.int8(7), regions=[arm(7)])
for holds in (True, False):
    suite.check("if", [holds], np.int8(holds), regions=[arm(1), arm(0)])

suite.check("composite", [one, one], np.float32(2), name='"my.plus"', decomposition="@plus")
suite.check("optimization_barrier", [x, u], [x, u])
suite.check("custom_call", [x], x, call_target_name='"Sharding"')
for hint in ("sdy.sharding_constraint", "sdy.reshard"):
    suite.check(hint, [u], u, sharding='#sdy.sharding<@mesh, [{"d"}]>')
suite.function("""(%x: tensor<?xf32>) -> tensor<i32> {
  %two = stablehlo.constant dense<2> : tensor<i32>
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %ok = stablehlo.compare GE, %n, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%ok, %n, %two)
    {error_message = "{0} is below {1}", has_side_effect = true}
    : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
  return %n : tensor<i32>
}""").gives(u, np.int32(4)).aborts(u[:1], "1 is below 2" if USES_OBJECTS else "? is below 2")
suite.run()

# A program with no op is still known as JAX's.
assert "tensor<i8> {mlird.unsigned}" in lower("""
module @jit attributes {mhlo.num_replicas = 1 : i32} {
  func.func @main(%x: tensor<ui8>) -> tensor<ui8> { return %x : tensor<ui8> }
}""")
