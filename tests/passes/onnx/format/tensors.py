# RUN: %python %s %t | FileCheck %s

import struct

from onnx_import_checks import accept, refuse, simple
from onnx_writer import DataType as T
from onnx_writer import field, fields, node, sparse_tensor, tensor, varint


def constants(*tensors):
    return simple([], tensors, outputs=["x"])


def packed(number, *values):
    return field(number, b"".join(map(varint, values)))


def sparse(indices_dims, indices, dims=(2, 3)):
    return sparse_tensor(tensor("s", T.INT16, [2], [5, -6]),
                         tensor("", T.INT64, indices_dims, indices), dims)


# CHECK-LABEL: == raw
accept("raw", constants(
    # CHECK: dense<[-128, 127]> : tensor<2xi8>
    tensor("", T.INT8, [2], [-128, 127]),
    # CHECK: dense<18446744073709551615> : tensor<ui64>
    tensor("", T.UINT64, [], [2**64 - 1]),
    # CHECK: dense<[true, false, true]> : tensor<3xi1>
    tensor("", T.BOOL, [3], b"\x01\x00\x02"),
    # CHECK: dense<[0x7FC00001, 0xFF800000, -0.000000e+00]> : tensor<3xf32>
    tensor("", T.FLOAT, [3], struct.pack("<3I", 0x7FC00001, 0xFF800000, 0x80000000)),
    # CHECK: dense<> : tensor<2x0xf64>
    tensor("", T.DOUBLE, [2, 0]),
    # CHECK: dense<(1.000000e+00,2.000000e+00)> : tensor<1xcomplex<f64>>
    tensor("", T.COMPLEX128, [1], struct.pack("<2d", 1, 2)),
    # CHECK: dense<[-8, 7, -1]> : tensor<3xi4>
    tensor("", T.INT4, [3], b"\x78\x0f"),
    # CHECK: dense<[8, 7, 15]> : tensor<3xui4>
    tensor("", T.UINT4, [3], b"\x78\x0f"),
    # CHECK: dense<[0, 1, -2, -1, 1]> : tensor<5xi2>
    tensor("", T.INT2, [5], b"\xe4\x01"),
    # CHECK: dense<[5.000000e-01, -6.000000e+00]> : tensor<2xf4E2M1FN>
    tensor("", T.FLOAT4E2M1, [2], b"\xf1"),
    # CHECK: dense<1.000000e+00> : tensor<f8E4M3FN>
    tensor("", T.FLOAT8E4M3FN, [], b"\x38"),
    # CHECK: dense<5.000000e-01> : tensor<f8E4M3FNUZ>
    tensor("", T.FLOAT8E4M3FNUZ, [], b"\x38"),
    # CHECK: dense<1.000000e+00> : tensor<f8E5M2>
    tensor("", T.FLOAT8E5M2, [], b"\x3c"),
    # CHECK: dense<5.000000e-01> : tensor<f8E5M2FNUZ>
    tensor("", T.FLOAT8E5M2FNUZ, [], b"\x3c"),
    # CHECK: dense<2.000000e+00> : tensor<f8E8M0FNU>
    tensor("", T.FLOAT8E8M0, [], b"\x80"),
))

# CHECK-LABEL: == typed
accept("typed", constants(
    # CHECK: dense<[1.000000e+00, 2.000000e+00, 3.000000e+00]> : tensor<3xf32>
    tensor("", T.FLOAT, [3], extra=field(4, struct.pack("<2f", 1, 2)) + field(4, 3.0)),
    # CHECK: dense<2.500000e-01> : tensor<f64>
    tensor("", T.DOUBLE, [], extra=field(10, struct.pack("<d", 0.25))),
    # CHECK: dense<[-1, 300]> : tensor<2xi16>
    tensor("", T.INT16, [2], extra=packed(5, -1, 300)),
    # CHECK: dense<[-9223372036854775808, 1]> : tensor<2xi64>
    tensor("", T.INT64, [2], extra=fields(7, [-2**63, 1])),
    # CHECK: dense<4294967295> : tensor<ui32>
    tensor("", T.UINT32, [], extra=packed(11, 2**32 - 1)),
    # CHECK: dense<-2.000000e+00> : tensor<f16>
    tensor("", T.FLOAT16, [], extra=packed(5, 0xC000)),
    # CHECK: dense<1.000000e+00> : tensor<bf16>
    tensor("", T.BFLOAT16, [], extra=packed(5, 0x3F80)),
    # CHECK: dense<[false, true]> : tensor<2xi1>
    tensor("", T.BOOL, [2], extra=packed(5, 0, 1)),
    # CHECK: dense<[1, -1, 2]> : tensor<3xi4>
    tensor("", T.INT4, [3], extra=packed(5, 0xF1, 2)),
))

# CHECK-LABEL: == large
# CHECK: dense<"0x0000010002{{.*}}"> : tensor<1024xi16>
# CHECK: dense_resource<weights_0> : tensor<1025xi16>
# CHECK: dense<"0x0102010201{{.*}}"> : tensor<2000xi4>
# CHECK: dense<"0x{{(81)+}}"> : tensor<2000xi1>
# CHECK: weights_0: "0x020000000000010002{{.*}}FF030004"
accept("large", constants(tensor("", T.INT16, [1024], range(1024)),
                          tensor("", T.INT16, [1025], range(1025)),
                          tensor("", T.INT4, [2000], b"\x21" * 1000),
                          tensor("", T.BOOL, [2000], [1, 0, 0, 0, 0, 0, 0, 1] * 250)))

# CHECK-LABEL: == sparse
# CHECK-COUNT-2: dense<{{\[}}[0, 5, 0], [0, 0, -6]]> : tensor<2x3xi16>
accept("sparse", simple([node("Constant", [], ["y"], sparse_value=sparse([2, 2], [0, 1, 1, 2]))],
                        [sparse([2], [1, 5])]))

# CHECK-LABEL: == constant_nodes
# CHECK: dense<-4> : tensor<i64>
# CHECK: dense<[1, 2]> : tensor<2xi64>
# CHECK: dense<> : tensor<0xi64>
# CHECK: dense<5.000000e-01> : tensor<f32>
# CHECK: dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
# CHECK: dense<3> : tensor<ui8>
accept("constant_nodes", simple([
    node("Constant", [], ["a"], value_int=-4),
    node("Constant", [], ["b"], value_ints=[1, 2]),
    node("Constant", [], ["c"], value_ints=[]),
    node("Constant", [], ["d"], value_float=0.5),
    node("Constant", [], ["e"], value_floats=[1.0, 2.0]),
    node("Constant", [], ["y"], value=tensor("", T.UINT8, [], [3]))], outputs="abcdey"))

# CHECK: initializer 'w': has 4 bytes of data, but 'tensor<2xf32>' needs 8
refuse("short", constants(tensor("w", T.FLOAT, [2], [1])))
# CHECK: node 'y' (Constant): attribute 'value': has 24 bytes of data, but 'tensor<2xi64>' needs 16
refuse("long", simple([node("Constant", [], ["y"],
                            value=tensor("", T.INT64, [2], extra=packed(7, 1, 2, 3)))]))
# CHECK: initializer 'w': the data is in a field that is not for 'f32'
refuse("wrong_field", constants(tensor("w", T.FLOAT, [], extra=packed(5, 1))))
# CHECK: initializer 'w': the data has a number too large for 'i8'
refuse("out_of_range", constants(tensor("w", T.INT8, [], extra=packed(5, 256))))
# CHECK: initializer 'w': the shape has the negative size -1
refuse("negative", constants(tensor("w", T.FLOAT, [-1])))
# CHECK: initializer 'w': the shape has too many elements
refuse("overflow", constants(tensor("w", T.FLOAT, [2**32, 2**32])))
# CHECK: initializer 's': the sparse index 3 is out of range
refuse("sparse_index", constants(sparse([2, 2], [0, 3, 1, 0])))
# CHECK: the sparse indices are 'tensor<1xi64>', not 'tensor<2xi64>'
refuse("sparse_count", constants(sparse([1], [0])))
# CHECK: the sparse tensors of a model may fill at most 256 MiB
refuse("sparse_size", constants(sparse([2], [0, 1], dims=[2**40])))
# CHECK: node 'y' (Constant): attribute 'value_int' has the wrong name or type
refuse("constant_type", simple([node("Constant", [], ["y"], value_int=1.0)]))
# CHECK: node 'y' (Constant): needs no input, one output and one attribute
refuse("constant_empty", simple([node("Constant", [], ["y"])]))
