// Each workaround among the steps of lower-to-llvm is a pass of its own.
// RUN: mlird-opt %s --workaround-expand-scalar-ops | FileCheck %s --check-prefix=EXPAND
// RUN: mlird-opt %s --workaround-lower-expm1 | FileCheck %s --check-prefix=EXPM1
// RUN: mlird-opt %s --workaround-lower-views | FileCheck %s --check-prefix=VIEWS
// RUN: mlird-opt %s --workaround-free-buffers-early | FileCheck %s --check-prefix=FREE
// RUN: mlird-opt %s --workaround-canonicalize | FileCheck %s --check-prefix=FOLD

// EXPAND:      %[[LOW:.*]] = arith.minimumf %arg0, %arg2
// EXPAND-NEXT: arith.maximumf %[[LOW]], %arg1
// EXPM1: call @expm1f
func.func @scalars(%x: f32, %min: f32, %max: f32) -> f32 {
  %0 = math.clampf %x to [%min, %max] : f32
  %1 = math.expm1 %0 : f32
  return %1 : f32
}

// VIEWS: memref.reinterpret_cast {{.*}} offset: [2], sizes: [4], strides: [1]
// FREE:      memref.load
// FREE-NEXT: memref.dealloc
func.func @buffers(%i: index) -> f32 {
  %whole = memref.alloc() : memref<8xf32>
  %part = memref.subview %whole[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %0 = memref.load %part[%i] : memref<4xf32, strided<[1], offset: 2>>
  %1 = arith.negf %0 : f32
  memref.dealloc %whole : memref<8xf32>
  return %1 : f32
}

// The sum is folded, and the cast that drops bits stays.
// FOLD-LABEL: @casts
// FOLD-NEXT:  arith.index_cast %arg0 : index to i8
// FOLD-NEXT:  arith.index_cast
// FOLD-NEXT:  return
func.func @casts(%i: index) -> index {
  %zero = arith.constant 0 : index
  %0 = arith.addi %i, %zero : index
  %1 = arith.index_cast %0 : index to i8
  %2 = arith.index_cast %1 : i8 to index
  return %2 : index
}
