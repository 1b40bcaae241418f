// mlird compile - -p codegen-plan-scratch < codegen-plan-scratch.mlir
module attributes {mlird.description = "{\22prefix\22:\22m\22,\22entries\22:[{\22symbol\22:\22mlird_m_run_f\22}]}"} {
  func.func @mlird.invoke.f(%frame: !llvm.ptr) attributes {mlird.frame_bytes = 0} {
    %0 = memref.alloc() : memref<1000xf32>
    %1 = memref.alloc() : memref<1000xf32>
    memref.dealloc %0 : memref<1000xf32>
    %2 = memref.alloc() : memref<990xf32>
    return
  }
}
