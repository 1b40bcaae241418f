// mlird compile - -p codegen-add-instances < codegen-add-instances.mlir
llvm.func @_mlir_memref_to_llvm_free(!llvm.ptr)
llvm.func @model_drop(%buffer: !llvm.ptr) {
  llvm.call @_mlir_memref_to_llvm_free(%buffer) : (!llvm.ptr) -> ()
  llvm.return
}
