// Hangs only if the size is odd.
func.func @count_pairs(%x: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %end, %pairs = scf.while (%i = %c0, %count = %c0) : (index, index) -> (index, index) {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i, %count : index, index
  } do {
  ^bb0(%i: index, %count: index):
    %next = arith.addi %i, %c2 : index
    %counted = arith.addi %count, %c1 : index
    scf.yield %next, %counted : index, index
  }
  return %pairs : index
}
