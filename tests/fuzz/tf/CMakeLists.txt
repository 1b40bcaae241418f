# Outside the default build. `saved-model-fuzzer` is the program, and building
# it also writes the models of the importer's tests to saved-model-seeds/
# beside it.

get_target_property(sources mlird_tf_format SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/passes/tf/Format/)
add_library(mlird_tf_format_instrumented OBJECT EXCLUDE_FROM_ALL ${sources}
  ${PROJECT_SOURCE_DIR}/passes/protobuf/Wire.cpp)
# As one file, since the precompiled header does not suit the sanitizers.
set_target_properties(mlird_tf_format_instrumented PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(mlird_tf_format_instrumented PUBLIC -O0 ${sanitizers})
target_compile_definitions(mlird_tf_format_instrumented PRIVATE
  FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
target_link_libraries(mlird_tf_format_instrumented PUBLIC mlird_tf)

add_executable(saved-model-fuzzer EXCLUDE_FROM_ALL ImportFuzzer.cpp)
target_link_options(saved-model-fuzzer PRIVATE ${sanitizers})
target_link_libraries(saved-model-fuzzer PRIVATE
  mlird_tf_format_instrumented mlird::mlir_shared)

foreach(test control-flow graphs variables)
  add_custom_command(TARGET saved-model-fuzzer POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
      ${MLIRD_PYTHON} -B ${PROJECT_SOURCE_DIR}/tests/passes/tf/format/${test}.py
      $<TARGET_FILE_DIR:saved-model-fuzzer>/saved-model-seeds/${test} --seeds)
endforeach()
