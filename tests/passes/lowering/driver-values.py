# RUN: %python %s
"""Calls, globals and upstream ops among a front end's, with ONNX as that front end."""

import numpy as np

from onnx_suite import UNKNOWN
from value_suite import Suite

SHARED = """
ml_program.global private mutable @log(dense<[200]> : tensor<1xui8>) : tensor<?xui8>

func.func private @peak(%x: !T, %axes: !T) -> !T {
  %0 = "onnx.ReduceMax"(%x, %axes) {keepdims = 0 : si64} : (!T, !T) -> !T
  return %0 : !T
}

func.func private @factorial(%n: tensor<i64>) -> tensor<i64> {
  %one = arith.constant dense<1> : tensor<i64>
  %more = "onnx.Greater"(%n, %one) : (tensor<i64>, tensor<i64>) -> !T
  %0 = "onnx.If"(%more) ({
    %1 = "onnx.Sub"(%n, %one) : (tensor<i64>, tensor<i64>) -> tensor<i64>
    %2 = func.call @factorial(%1) : (tensor<i64>) -> tensor<i64>
    %3 = "onnx.Mul"(%n, %2) : (tensor<i64>, tensor<i64>) -> !T
    "onnx.Yield"(%3) : (!T) -> ()
  }, {
    "onnx.Yield"(%one) : (tensor<i64>) -> ()
  }) : (!T) -> tensor<i64>
  return %0 : tensor<i64>
}

func.func private @append(%list: tensor<?xi64>, %x: tensor<1xi64>) -> tensor<?xi64> {
  %0 = "onnx.Concat"(%list, %x) {axis = 0 : si64} : (tensor<?xi64>, tensor<1xi64>) -> tensor<?xi64>
  return %0 : tensor<?xi64>
}
"""
suite = Suite(shared=SHARED.replace("!T", UNKNOWN))


def function(text):
    return suite.function(text.replace("!T", UNKNOWN))


# One callee, with two ranks, two signs and two axes.
grid, row = np.uint8([[1, 200], [3, 4]]), np.int8([1, -56])
function("""(%grid: tensor<2x?xui8>, %row: tensor<2xi8>) -> (!T, !T) {
  %first = arith.constant dense<0> : tensor<1xi64>
  %second = arith.constant dense<1> : tensor<1xi64>
  %0 = "onnx.Identity"(%grid) : (tensor<2x?xui8>) -> !T
  %1 = "onnx.Identity"(%row) : (tensor<2xi8>) -> !T
  %2 = "onnx.Identity"(%first) : (tensor<1xi64>) -> !T
  %3 = "onnx.Identity"(%second) : (tensor<1xi64>) -> !T
  %4 = call @peak(%0, %3) : (!T, !T) -> !T
  %5 = call @peak(%1, %2) : (!T, !T) -> !T
  return %4, %5 : !T, !T
}""").gives([grid, row], [grid.max(1), row.max()])

function("""(%n: tensor<i64>) -> tensor<i64> {
  %0 = call @factorial(%n) : (tensor<i64>) -> tensor<i64>
  return %0 : tensor<i64>
}""").gives(np.int64(5), np.int64(120))

# More ways to call one function than it gets copies.
steps = "".join(f"""
  %x{i} = arith.constant dense<{i}> : tensor<1xi64>
  %list{i + 1} = call @append(%list{i}, %x{i}) : (tensor<?xi64>, tensor<1xi64>) -> tensor<?xi64>
""" for i in range(70))
function(f"""(%start: tensor<1xi64>) -> tensor<?xi64> {{
  %list0 = tensor.cast %start : tensor<1xi64> to tensor<?xi64>
  {steps}
  return %list70 : tensor<?xi64>
}}""").gives(np.array([-1]), np.arange(-1, 70))

# The global grows from call to call, and a store leaves an earlier load alone.
logging = function("""(%x: tensor<1xui8>) -> (tensor<?xui8>, !T) {
  %0 = ml_program.global_load @log : tensor<?xui8>
  %1 = "onnx.Concat"(%x, %0) {axis = 0 : si64} : (tensor<1xui8>, tensor<?xui8>) -> tensor<?xui8>
  ml_program.global_store @log = %1 : tensor<?xui8>
  %2 = ml_program.global_load @log : tensor<?xui8>
  %3 = "onnx.ReduceMax"(%2) : (tensor<?xui8>) -> !T
  return %0, %3 : tensor<?xui8>, !T
}""")
logging.gives(np.uint8([7]), [np.uint8([200]), np.uint8([200])])
logging.gives(np.uint8([255]), [np.uint8([7, 200]), np.uint8([255])])

# Upstream control flow keeps its declared types.
x = np.float32([1, 2])
function("""(%c: tensor<i1>, %x: tensor<2xf32>) -> tensor<?xf32> {
  %test = tensor.extract %c[] : tensor<i1>
  %0 = "onnx.Neg"(%x) : (tensor<2xf32>) -> tensor<?xf32>
  %1 = scf.if %test -> tensor<?xf32> {
    %2 = "onnx.Concat"(%0, %x) {axis = 0 : si64} : (tensor<?xf32>, tensor<2xf32>) -> tensor<?xf32>
    scf.yield %2 : tensor<?xf32>
  } else {
    scf.yield %0 : tensor<?xf32>
  }
  cf.br ^first(%1 : tensor<?xf32>)
^last:
  return %3 : tensor<?xf32>
^first(%y: tensor<?xf32>):
  %3 = "onnx.Neg"(%y) : (tensor<?xf32>) -> tensor<?xf32>
  cf.br ^last
}""").gives([np.bool_(True), x], np.float32([1, 2, -1, -2])).gives([np.bool_(False), x], x)

suite.run()
