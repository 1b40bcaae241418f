add_executable(passes-tests
  loops/CounterTest.cpp
  lowering/FrontEndTest.cpp
  onnx/format/ImportTest.cpp
  stablehlo/analysis/BoxesTest.cpp
  stablehlo/transforms/UnrollTest.cpp
  tf/transforms/HandlePropertyTest.cpp
  tf/transforms/RandomProgram.cpp
  tflite/analysis/AnalysisTest.cpp)
target_link_libraries(passes-tests PRIVATE
  mlird_passes mlird::mlir_shared GTest::gtest_main)
target_precompile_headers(passes-tests REUSE_FROM mlird_passes_pch)
add_test(NAME unit/passes COMMAND passes-tests)

add_executable(onnx-operator-table onnx/OperatorTable.cpp)
target_link_libraries(onnx-operator-table PRIVATE mlird_passes mlird::mlir_shared)
target_precompile_headers(onnx-operator-table REUSE_FROM mlird_passes_pch)
set(page ${PROJECT_SOURCE_DIR}/docs/guides/onnx.md)
add_test(NAME docs/onnx COMMAND onnx-operator-table check ${page})
set(reference ${PROJECT_SOURCE_DIR}/scripts/pass-reference)
set(tablegen ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen ${MLIR_INCLUDE_DIRS})
add_test(NAME docs/passes COMMAND ${reference} check ${tablegen})
add_executable(error-reference ${PROJECT_SOURCE_DIR}/scripts/docs/ErrorReference.cpp)
target_link_libraries(error-reference PRIVATE mlird_client_common)
target_precompile_headers(error-reference REUSE_FROM mlird_client)
set(errors ${PROJECT_SOURCE_DIR}/docs/reference/errors.md)
add_test(NAME docs/errors COMMAND error-reference check ${errors})
add_custom_target(update-docs
  COMMAND error-reference update ${errors}
  COMMAND onnx-operator-table update ${page}
  COMMAND ${reference} update ${tablegen})
