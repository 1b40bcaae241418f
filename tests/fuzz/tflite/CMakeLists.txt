# Outside the default build. `tflite-import-fuzzer` is the program, and
# `make-seeds` in this folder gives it files to start from.

set(sources Archive.cpp Import.cpp ImportMetadata.cpp ImportSubgraph.cpp
  Operators.cpp Options.cpp SparseLayouts.cpp Tensors.cpp Versions.cpp
  ../IR/Sparsity.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/passes/tflite/Format/)
add_library(mlird_tflite_import_instrumented OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(mlird_tflite_import_instrumented PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(mlird_tflite_import_instrumented PUBLIC -O0 ${sanitizers})
target_link_libraries(mlird_tflite_import_instrumented PUBLIC
  mlird_tflite_format)

add_executable(tflite-import-fuzzer EXCLUDE_FROM_ALL ImportFuzzer.cpp)
target_link_options(tflite-import-fuzzer PRIVATE ${sanitizers})
target_link_libraries(tflite-import-fuzzer PRIVATE
  mlird_tflite_import_instrumented mlird::mlir_shared)
