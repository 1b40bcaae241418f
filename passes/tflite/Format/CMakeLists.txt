mlird_flatc(header Schema)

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
  ${header})
target_link_libraries(mlird_tflite_format PUBLIC mlird_tflite_ir)
target_link_libraries(mlird_passes PUBLIC mlird_tflite_format)
