// Shows only in what the call leaves in %x.
func.func @square_of_twice(%x: memref<8xf32>, %y: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  linalg.mul ins(%t, %t : memref<8xf32>, memref<8xf32>) outs(%y : memref<8xf32>)
  return
}
