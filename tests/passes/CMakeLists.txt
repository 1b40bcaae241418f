add_executable(passes-tests
  loops/CounterTest.cpp
  lowering/FrontEndTest.cpp
  onnx/format/ImportTest.cpp
  stablehlo/analysis/BoxesTest.cpp
  stablehlo/transforms/UnrollTest.cpp
  tf/format/OpTableTest.cpp
  tf/transforms/HandlePropertyTest.cpp
  tf/transforms/RandomProgram.cpp
  tflite/analysis/AnalysisTest.cpp)
target_link_libraries(passes-tests PRIVATE
  mlird_passes mlird::mlir_shared GTest::gtest_main)
target_precompile_headers(passes-tests REUSE_FROM mlird_passes_pch)
add_test(NAME unit/passes COMMAND passes-tests)
