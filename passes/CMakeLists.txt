include(PassLibrary)

file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(mlird_passes_pch OBJECT ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
target_link_libraries(mlird_passes_pch PUBLIC mlird::mlir_headers)
target_precompile_headers(mlird_passes_pch PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/IR/Matchers.h>
  <mlir/IR/PatternMatch.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>)

mlird_add_pass_library(mlird_passes
  EntryPoints.cpp
  Formats.cpp
  inputs/FixInputs.cpp
  inputs/Literals.cpp
  inputs/Plan.cpp
  inputs/ResultShapes.cpp
  LowerToLinalg.cpp
  LowerToLLVM.cpp
  Registration.cpp
  summary/Problems.cpp
  summary/Summary.cpp)
mlird_tablegen(mlird_passes Passes.td Passes.h.inc -gen-pass-decls -name TopLevel)
add_subdirectory(codegen)
add_subdirectory(loops)
add_subdirectory(lowering)
add_subdirectory(onnx)
add_subdirectory(plain)
add_subdirectory(protobuf)
add_subdirectory(stablehlo)
add_subdirectory(tf)
add_subdirectory(tflite)
add_subdirectory(tiling)
add_subdirectory(workarounds)
