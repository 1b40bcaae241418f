# RUN: %python %s

import numpy as np

from value_suite import ObjectSuite

suite = ObjectSuite(shared="""
ml_program.global private mutable @fixed(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @growing(dense<5> : tensor<1xi32>) : tensor<?xi32>
ml_program.global private mutable @unset : tensor<2xi32>
ml_program.global private @weights(dense<[3, 4]> : tensor<2xi32>) : tensor<2xi32>
""")
a, b, c = np.int32([1, 2]), np.int32([10, 20]), np.int32([7, 8, 9])


def exchange(name, type):
    """A load is a snapshot, so the store does not change it."""
    return suite.function(f"""(%new: {type}) -> {type} {{
      %old = ml_program.global_load @{name} : {type}
      ml_program.global_store @{name} = %new : {type}
      return %old : {type}
    }}""")


exchange("fixed", "tensor<2xi32>").gives(b, a).gives(a, b)
exchange("growing", "tensor<?xi32>").gives(c, np.int32([5])).gives(c[:0], c).gives(a, c[:0])
exchange("unset", "tensor<2xi32>").aborts(a, "global 'unset' is read before it is set")

suite.function("""(%x: tensor<2xi32>) -> tensor<2xi32> {
  ml_program.global_store @unset = %x : tensor<2xi32>
  %0 = ml_program.global_load @unset : tensor<2xi32>
  return %0 : tensor<2xi32>
}""").gives(a, a).gives(b, b)

# Writing into what was loaded, or into what was stored, changes no global.
writes = suite.function("""() -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %w = ml_program.global_load_const @weights : tensor<2xi32>
  %v = ml_program.global_load @fixed : tensor<2xi32>
  %sum = arith.addi %v, %w : tensor<2xi32>
  ml_program.global_store @fixed = %sum : tensor<2xi32>
  %0 = tensor.insert %zero into %sum[%first] : tensor<2xi32>
  %1 = tensor.insert %zero into %w[%first] : tensor<2xi32>
  %2 = ml_program.global_load @fixed : tensor<2xi32>
  return %0, %1, %2 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}""")
writes.gives([], list(np.int32([[0, 6], [0, 4], [4, 6]])))
writes.gives([], list(np.int32([[0, 10], [0, 4], [7, 10]])))

suite.run()
