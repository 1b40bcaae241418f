// Tensors are updated in place where nothing else reads them.
// RUN: mlird compile %s -p codegen-input,codegen-prepare,codegen-graph,codegen-memory | FileCheck %s --implicit-check-not=memref.alloc

!m = tensor<64x64xf32>
!row = tensor<64xf32>

// Each tile is computed where it belongs, in the one copy of the input.
// CHECK-LABEL: func.func @mlird.entry.copies_tiles
// CHECK: memref.alloc
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @tiles(%x: !m) -> !m {
  %0 = scf.forall (%i) in (8) shared_outs(%all = %x) -> !m {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %start = arith.muli %i, %c8 : index
    %tile = tensor.extract_slice %all[%start, 0] [8, 64] [1, 1] : !m to tensor<8x64xf32>
    %done = scf.for %j = %c0 to %c8 step %c1 iter_args(%rows = %tile) -> tensor<8x64xf32> {
      %row = tensor.extract_slice %rows[%j, 0] [1, 64] [1, 1] : tensor<8x64xf32> to !row
      %squares = linalg.mul ins(%row, %row : !row, !row) outs(%row : !row) -> !row
      %next = tensor.insert_slice %squares into %rows[%j, 0] [1, 64] [1, 1] : !row into tensor<8x64xf32>
      scf.yield %next : tensor<8x64xf32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %done into %all[%start, 0] [8, 64] [1, 1] : tensor<8x64xf32> into !m
    }
  }
  return %0 : !m
}

// A loop does not copy the weights that it only hands on, nor its state for a branch. To move a
// row it copies that row.
// CHECK-LABEL: func.func @mlird.entry.copies_shift
// CHECK: memref.alloc() {{.*}} : memref<64x64xf32>
// CHECK: memref.alloc() {{.*}} : memref<64xf32>
func.func @shift(%x: !m, %weights: !m, %n: index) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0:3 = scf.while (%i = %c0, %all = %x, %w = %weights) : (index, !m, !m) -> (index, !m, !m) {
    %more = arith.cmpi ult, %i, %n : index
    scf.condition(%more) %i, %all, %w : index, !m, !m
  } do {
  ^bb0(%i: index, %all: !m, %w: !m):
    %weight = tensor.extract %w[%i, %i] : !m
    %isSet = arith.cmpf ord, %weight, %weight : f32
    %j = arith.addi %i, %c1 : index
    %next = scf.if %isSet -> !m {
      %row = tensor.extract_slice %all[%j, 0] [1, 64] [1, 1] : !m to !row
      %moved = tensor.insert_slice %row into %all[%i, 0] [1, 64] [1, 1] : !row into !m
      scf.yield %moved : !m
    } else {
      scf.yield %all : !m
    }
    scf.yield %j, %next, %w : index, !m, !m
  }
  return %0#1 : !m
}

// The module's own buffers are freed after their last use too.
// CHECK-LABEL: func.func @mlird.entry.copies_stages
// CHECK: memref.alloc
// CHECK: memref.dealloc
// CHECK: memref.alloc
// CHECK: memref.dealloc
func.func @stages(%x: memref<64xf32>) {
  %first = memref.alloc() : memref<64xf32>
  linalg.exp ins(%x : memref<64xf32>) outs(%first : memref<64xf32>)
  memref.copy %first, %x : memref<64xf32> to memref<64xf32>
  %second = memref.alloc() : memref<64xf32>
  linalg.exp ins(%x : memref<64xf32>) outs(%second : memref<64xf32>)
  memref.copy %second, %x : memref<64xf32> to memref<64xf32>
  return
}
