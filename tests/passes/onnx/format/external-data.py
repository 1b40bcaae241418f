# RUN: %python %s %t | FileCheck %s

import hashlib

from onnx_import_checks import accept, refuse, simple, write
from onnx_writer import DataType, external_tensor, node

write("data/first.bin", bytes([1, 2, 3, 4, 5]))
write("second.bin", bytes([6, 7]))


def weight(location, name="y", **entries):
    return external_tensor(name, DataType.INT8, [2], location, **entries)


# CHECK-LABEL: == files
# CHECK: dense<[1, 2]>
# CHECK: dense<[4, 5]>
# CHECK: dense<[6, 7]>
accept("files", simple([node("Constant", [], ["y"], value=weight("./second.bin"))],
                       [weight("data/first.bin", "a"),
                        weight("data\\first.bin", "b", offset=3, length=2)]))

# CHECK-LABEL: == missing
# CHECK: tensor 'a': external data 'one.bin' is missing from the model's folder
# CHECK: tensor 'y': external data 'two.bin' is missing from the model's folder
refuse("missing", simple([], [weight("one.bin", "a"), weight("two.bin")]))
# CHECK: external data '../second.bin' is not a file inside the model's folder
refuse("data/outside", simple([], [weight("../second.bin")]))
# CHECK: initializer 'y': needs 2 bytes at offset 1 of 'second.bin', which has 2
refuse("past_end", simple([], [weight("second.bin", offset=1)]))
# CHECK: needs 2 bytes at offset 18446744073709551615
refuse("wraps", simple([], [weight("second.bin", offset=2**64 - 1)]))
# CHECK: initializer 'y': has 3 bytes of data, but 'tensor<2xi8>' needs 2
refuse("length", simple([], [weight("data/first.bin", length=3)]))
# CHECK: '-1' is no offset or length of external data
refuse("negative", simple([], [weight("second.bin", offset=-1)]))

# A checksum covers the whole file, in digits of either case.
digest = hashlib.sha1(bytes([1, 2, 3, 4, 5])).hexdigest()
# CHECK-LABEL: == checksum
# CHECK: dense<[2, 3]>
accept("checksum", simple([], [weight("data/first.bin", "a", checksum=digest.upper()),
                               weight("data/first.bin", offset=1, checksum=digest)]))
# CHECK-LABEL: == stale
# CHECK: tensor 'b': external data './second.bin' has the SHA-1 checksum {{[0-9a-f]+}}, but
# CHECK-NOT: tensor 'y'
refuse("stale", simple([], [
    weight("second.bin", "a", checksum=hashlib.sha1(bytes([6, 7])).hexdigest()),
    weight("./second.bin", "b", checksum=digest), weight("second.bin", checksum=digest)]))
