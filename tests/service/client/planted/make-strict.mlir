// Shows only in the last element but one.
func.func @shift_left(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %last = arith.subi %n, %c1 : index
  %y = tensor.generate %n {
  ^bb0(%i: index):
    %j = arith.addi %i, %c1 : index
    %isInside = arith.cmpi sle, %j, %last : index
    %element = scf.if %isInside -> f32 {
      %next = tensor.extract %x[%j] : tensor<?xf32>
      scf.yield %next : f32
    } else {
      scf.yield %zero : f32
    }
    tensor.yield %element : f32
  } : tensor<?xf32>
  return %y : tensor<?xf32>
}
