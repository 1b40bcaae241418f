# Outside the default build. `vhlo-import-fuzzer` and `jax-import-fuzzer` are
# the programs, and building each also copies the files of the reader's tests
# to vhlo-seeds/ or jax-seeds/ beside it.

get_target_property(sources mlird_stablehlo_format SOURCES)
list(FILTER sources INCLUDE REGEX "\\.cpp$")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/passes/stablehlo/Format/)
add_library(mlird_stablehlo_format_instrumented OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(mlird_stablehlo_format_instrumented PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(mlird_stablehlo_format_instrumented PUBLIC -O0 ${sanitizers})
target_link_libraries(mlird_stablehlo_format_instrumented PUBLIC mlird_stablehlo_ir)
add_dependencies(mlird_stablehlo_format_instrumented mlird_stablehlo_format)

function(mlird_add_stablehlo_fuzzer name import extension)
  set(target ${name}-import-fuzzer)
  add_executable(${target} EXCLUDE_FROM_ALL ImportFuzzer.cpp)
  target_compile_definitions(${target} PRIVATE IMPORT=${import})
  target_link_options(${target} PRIVATE ${sanitizers})
  target_link_libraries(${target} PRIVATE
    mlird_stablehlo_format_instrumented mlird::mlir_shared)
  file(GLOB seeds
    ${PROJECT_SOURCE_DIR}/tests/passes/stablehlo/format/Inputs/*.${extension})
  set(folder $<TARGET_FILE_DIR:${target}>/${name}-seeds)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${CMAKE_COMMAND} -E copy ${seeds} ${folder})
endfunction()

mlird_add_stablehlo_fuzzer(vhlo importArtifact mlirbc)
mlird_add_stablehlo_fuzzer(jax importExport jaxexport)
