// RUN: mlird-opt %s --split-input-file --verify-diagnostics --tile-and-fuse=tile-sizes=2,2

memref.global "private" @g : memref<6x6xf32> = uninitialized

func.func @one_global_twice() {
  %a = memref.get_global @g : memref<6x6xf32>
  %b = memref.get_global @g : memref<6x6xf32>
  // expected-error @+1 {{may share a buffer}}
  linalg.transpose ins(%a : memref<6x6xf32>) outs(%b : memref<6x6xf32>) permutation = [1, 0]
  return
}

// -----

func.func @chosen(%a: memref<6x6xf32>, %b: memref<6x6xf32>, %flag: i1) {
  %either = arith.select %flag, %a, %b : memref<6x6xf32>
  // expected-error @+1 {{may share a buffer}}
  linalg.transpose ins(%either : memref<6x6xf32>) outs(%b : memref<6x6xf32>) permutation = [1, 0]
  return
}
