find_program(MLIRD_FLATC flatc REQUIRED)
set(folder ${PROJECT_BINARY_DIR}/gen/passes/tflite/Format)
add_custom_command(OUTPUT ${folder}/Schema.h.inc
  COMMAND ${MLIRD_FLATC} --cpp --filename-suffix .h --filename-ext inc
    -o ${folder} ${CMAKE_CURRENT_SOURCE_DIR}/Schema.fbs
  DEPENDS Schema.fbs)

mlird_add_pass_library(mlird_tflite_format
  Archive.cpp
  Callees.cpp
  Ellipses.cpp
  Export.cpp
  ExportSubgraph.cpp
  Import.cpp
  ImportMetadata.cpp
  ImportSubgraph.cpp
  Operators.cpp
  Options.cpp
  Overwrites.cpp
  Releases.cpp
  SparseLayouts.cpp
  Tensors.cpp
  Versions.cpp
  ${folder}/Schema.h.inc)
target_link_libraries(mlird_tflite_format PUBLIC mlird_tflite_ir)
target_link_libraries(mlird_passes PUBLIC mlird_tflite_format)
