# RUN: %python %s
"""chlo's ops that broadcast, against numpy."""

import numpy as np

from stablehlo_suite import StablehloSuite

suite = StablehloSuite()
column, row = np.float32([[1.5], [7]]), np.float32([2, -3, 7])

for name, function in {
    "add": np.add, "atan2": np.arctan2, "divide": np.divide, "maximum": np.maximum,
    "minimum": np.minimum, "multiply": np.multiply, "next_after": np.nextafter, "power": np.power,
    "remainder": np.fmod, "subtract": np.subtract, "complex": lambda x, y: x + np.complex64(1j) * y,
}.items():
    suite.check(f"chlo.broadcast_{name}", [column, row], function(column, row))
x, y = np.int8([[-100], [21]]), np.int8([0, 1, 3])
for name, function in {
    "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor, "shift_left": np.left_shift,
    "shift_right_arithmetic": np.right_shift,
    "shift_right_logical": lambda a, b: (a.view(np.uint8) >> b).astype(np.int8),
}.items():
    suite.check(f"chlo.broadcast_{name}", [x, y], function(x, y))

square = np.arange(9, dtype=np.float32).reshape(3, 3)
suite.check("chlo.broadcast_subtract", [square, row], square - row[:, None],
            broadcast_dimensions=[0])
suite.check("chlo.broadcast_subtract", [row, square], row - square, broadcast_dimensions=[1])
suite.check("chlo.broadcast_subtract", [row[0], square], row[0] - square, broadcast_dimensions=[])
suite.check("chlo.broadcast_compare", [column, row], column >= row,
            comparison_direction="#chlo<comparison_direction GE>")
suite.check("chlo.broadcast_compare", [np.float32(-0.0), np.float32([0, -0.0])],
            np.array([True, False]), comparison_direction="#chlo<comparison_direction LT>",
            compare_type="#chlo<comparison_type TOTALORDER>")
suite.check("chlo.broadcast_select", [row > 0, column, row[1]], np.where(row > 0, column, row[1]))

suite.function("""(%x: tensor<?xf32, #stablehlo.bounds<5>>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %sum = chlo.broadcast_add %x, %y
    : (tensor<?xf32, #stablehlo.type_extensions<bounds = [5]>>, tensor<?xf32>) -> tensor<?xf32>
  return %sum : tensor<?xf32>
}""").gives([row, row[:1]], row + 2).aborts([row, row[:2]], "do not broadcast")
suite.run()
