// mlird compile workaround-lower-views.mlir -p workaround-lower-views
!part = memref<4xf32, strided<[1], offset: 2>>
func.func @main(%x: memref<8xf32>) -> !part {
  %0 = memref.subview %x[2] [4] [1] : memref<8xf32> to !part
  return %0 : !part
}
