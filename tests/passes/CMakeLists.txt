add_executable(passes-tests)
target_link_libraries(passes-tests PRIVATE
  mlird_passes mlird::mlir_shared GTest::gtest_main)
target_precompile_headers(passes-tests REUSE_FROM mlird_passes_pch)
add_test(NAME unit/passes COMMAND passes-tests)

target_sources(passes-tests PRIVATE
  tf/HandlePropertyTest.cpp tf/RandomProgram.cpp)
target_sources(passes-tests PRIVATE lowering/FrontEndTest.cpp)
target_sources(passes-tests PRIVATE loops/CounterTest.cpp)
target_sources(passes-tests PRIVATE stablehlo/coverage/BoxesTest.cpp)
target_sources(passes-tests PRIVATE stablehlo/loops/UnrollTest.cpp)
target_sources(passes-tests PRIVATE tflite/AnalysisTest.cpp)

target_sources(passes-tests PRIVATE onnx/import/ImportTest.cpp)
add_subdirectory(onnx/import/fuzz)
add_subdirectory(tflite/files/fuzz)

add_executable(onnx-operator-table onnx/OperatorTable.cpp)
target_link_libraries(onnx-operator-table PRIVATE mlird_passes mlird::mlir_shared)
target_precompile_headers(onnx-operator-table REUSE_FROM mlird_passes_pch)
set(page ${PROJECT_SOURCE_DIR}/docs/onnx.md)
add_test(NAME docs/onnx COMMAND onnx-operator-table check ${page})
set(reference ${PROJECT_SOURCE_DIR}/scripts/pass-reference)
set(tablegen ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen ${MLIR_INCLUDE_DIRS})
add_test(NAME docs/passes COMMAND ${reference} check ${tablegen})
add_custom_target(update-docs
  COMMAND onnx-operator-table update ${page}
  COMMAND ${reference} update ${tablegen})
