find_program(MLIRD_FLATC flatc REQUIRED)
set(folder ${PROJECT_BINARY_DIR}/gen/passes/stablehlo/Format)
add_custom_command(OUTPUT ${folder}/Export.h.inc
  COMMAND ${MLIRD_FLATC} --cpp --filename-suffix .h --filename-ext inc
    -o ${folder} ${CMAKE_CURRENT_SOURCE_DIR}/Export.fbs
  DEPENDS Export.fbs)

mlird_add_pass_library(mlird_stablehlo_format
  BuiltinEntries.cpp
  Bytecode.cpp
  Calls.cpp
  Composites.cpp
  Entries.cpp
  ImportArtifact.cpp
  ImportExport.cpp
  Operators.cpp
  Platforms.cpp
  Properties.cpp
  Regions.cpp
  SdyEntries.cpp
  VhloEntries.cpp
  ${folder}/Export.h.inc)
target_link_libraries(mlird_stablehlo_format PUBLIC mlird_stablehlo_ir)
target_link_libraries(mlird_passes PUBLIC mlird_stablehlo_format)
