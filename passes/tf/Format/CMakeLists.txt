mlird_add_pass_library(mlird_tf_format
  Arrays.cpp
  Attributes.cpp
  Body.cpp
  Checkpoint.cpp
  Checksum.cpp
  Folder.cpp
  Graph.cpp
  Import.cpp
  InitOp.cpp
  Library.cpp
  Locations.cpp
  ModuleImporter.cpp
  ObjectNames.cpp
  OpTable.cpp
  References.cpp
  Regions.cpp
  Restore.cpp
  Schedule.cpp
  Schema.cpp
  Slices.cpp
  SortedTable.cpp
  Tensors.cpp
  Types.cpp
  Variables.cpp)
target_link_libraries(mlird_tf_format PUBLIC mlird_protobuf_wire mlird_tf)
target_link_libraries(mlird_passes PUBLIC mlird_tf_format)
