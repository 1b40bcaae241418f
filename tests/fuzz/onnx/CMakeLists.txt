# Outside the default build. `onnx-import-fuzzer` is the program, and building
# it also writes the models of the importer's tests to onnx-seeds/ beside it.

get_target_property(sources mlird_onnx_format SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/passes/onnx/Format/)
add_library(mlird_onnx_format_instrumented OBJECT EXCLUDE_FROM_ALL ${sources}
  ${PROJECT_SOURCE_DIR}/passes/protobuf/Wire.cpp)
set_target_properties(mlird_onnx_format_instrumented PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(mlird_onnx_format_instrumented PUBLIC -O1 ${sanitizers})
target_compile_definitions(mlird_onnx_format_instrumented PRIVATE
  FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
target_link_libraries(mlird_onnx_format_instrumented PUBLIC mlird_onnx_ir)

add_executable(onnx-import-fuzzer EXCLUDE_FROM_ALL ImportFuzzer.cpp)
target_link_options(onnx-import-fuzzer PRIVATE ${sanitizers})
target_link_libraries(onnx-import-fuzzer PRIVATE
  mlird_onnx_format_instrumented mlird::mlir_shared)

foreach(test external-data functions graphs subgraphs tensors)
  add_custom_command(TARGET onnx-import-fuzzer POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
      ${MLIRD_PYTHON} -B ${PROJECT_SOURCE_DIR}/tests/passes/onnx/format/${test}.py
      $<TARGET_FILE_DIR:onnx-import-fuzzer>/onnx-seeds/${test} --seeds)
endforeach()
