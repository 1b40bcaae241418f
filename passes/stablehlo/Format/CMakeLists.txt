mlird_flatc(header Export)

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
  ${header})
target_link_libraries(mlird_stablehlo_format PUBLIC mlird_stablehlo_ir)
target_link_libraries(mlird_passes PUBLIC mlird_stablehlo_format)
