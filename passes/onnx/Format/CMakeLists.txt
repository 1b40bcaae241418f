mlird_add_pass_library(mlird_onnx_format
  Attributes.cpp
  ExternalData.cpp
  Graphs.cpp
  Import.cpp
  NodeOrder.cpp
  Nodes.cpp
  Schema.cpp
  Scope.cpp
  Tensors.cpp
  Types.cpp)
target_link_libraries(mlird_onnx_format PUBLIC mlird_onnx_ir mlird_protobuf_wire)
target_link_libraries(mlird_passes PUBLIC mlird_onnx_format)
