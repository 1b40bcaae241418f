// mlird compile - -p codegen-plan-scratch < codegen-plan-scratch.mlir
func.func @mlird.invoke.f(%frame: !llvm.ptr) attributes {mlird.frame_bytes = 0} {
  %0 = memref.alloc() : memref<1000xf32>
  %1 = memref.alloc() : memref<1000xf32>
  memref.copy %0, %1 : memref<1000xf32> to memref<1000xf32>
  memref.dealloc %0 : memref<1000xf32>
  %2 = memref.alloc() : memref<1000xf32>
  memref.copy %1, %2 : memref<1000xf32> to memref<1000xf32>
  memref.dealloc %1 : memref<1000xf32>
  memref.dealloc %2 : memref<1000xf32>
  return
}
