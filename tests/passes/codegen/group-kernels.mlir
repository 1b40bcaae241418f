// RUN: mlird-opt %s --codegen-group-kernels | FileCheck %s
// RUN: mlird-opt %s --codegen-group-kernels --codegen-group-kernels | FileCheck %s
// RUN: mlird-opt %s --codegen-group-kernels --codegen-vectorize-reductions \
// RUN:   | FileCheck %s --check-prefix=KERNEL

!m = memref<16x16xf32>

// The free of an input waits for the kernel, and the sums get no buffer.
// CHECK-LABEL: @joins
// CHECK: %[[X:.*]] = memref.alloc
// CHECK: %[[OUT:.*]] = memref.alloc
// CHECK-NEXT: scf.execute_region
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: linalg.add {{.*}} outs(%[[OUT]]
// CHECK-NEXT: memref.dealloc
// CHECK: } {mlird.kernel}
// CHECK-NEXT: memref.dealloc %[[X]]
// KERNEL-LABEL: @joins
// KERNEL-COUNT-2: memref.alloc()
// KERNEL-NOT: memref.alloc()
// KERNEL-NOT: linalg.
// KERNEL: return
func.func @joins(%y: !m, %zero: f32) -> !m {
  %x = memref.alloc() : !m
  memref.copy %y, %x : !m to !m
  %sums = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%sums : !m)
  linalg.matmul ins(%x, %y : !m, !m) outs(%sums : !m)
  memref.dealloc %x : !m
  %out = memref.alloc() : !m
  linalg.add ins(%sums, %y : !m, !m) outs(%out : !m)
  memref.dealloc %sums : !m
  return %out : !m
}

// A tile would overwrite rows that later tiles read, if the caller passes one buffer twice.
// CHECK-LABEL: @may_write_its_input
// CHECK: } {mlird.kernel}
// CHECK-NEXT: linalg.add
func.func @may_write_its_input(%x: !m, %out: !m, %zero: f32) {
  %sums = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%sums : !m)
  linalg.matmul ins(%x, %x : !m, !m) outs(%sums : !m)
  linalg.add ins(%sums, %x : !m, !m) outs(%out : !m)
  memref.dealloc %sums : !m
  return
}

// CHECK-LABEL: @input_changes_between
// CHECK: } {mlird.kernel}
// CHECK: memref.store
// CHECK: linalg.add
func.func @input_changes_between(%x: !m, %i: index, %zero: f32) -> !m {
  %sums = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%sums : !m)
  linalg.matmul ins(%x, %x : !m, !m) outs(%sums : !m)
  %row = memref.subview %x[0, 0] [1, 16] [1, 1] : !m to memref<16xf32, strided<[1]>>
  memref.store %zero, %row[%i] : memref<16xf32, strided<[1]>>
  %out = memref.alloc() : !m
  linalg.add ins(%sums, %x : !m, !m) outs(%out : !m)
  memref.dealloc %sums : !m
  return %out : !m
}

// CHECK-LABEL: @sums_are_read_again
// CHECK: } {mlird.kernel}
// CHECK: linalg.add
func.func @sums_are_read_again(%x: !m, %zero: f32) -> (!m, !m) {
  %sums = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%sums : !m)
  linalg.matmul ins(%x, %x : !m, !m) outs(%sums : !m)
  %out = memref.alloc() : !m
  linalg.add ins(%sums, %x : !m, !m) outs(%out : !m)
  return %out, %sums : !m, !m
}

// CHECK-LABEL: @start_changes_between
// CHECK-NOT: scf.execute_region
func.func @start_changes_between(%x: !m, %i: index, %zero: f32, %one: f32) -> !m {
  %sums = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%sums : !m)
  memref.store %one, %sums[%i, %i] : !m
  linalg.matmul ins(%x, %x : !m, !m) outs(%sums : !m)
  return %sums : !m
}
