add_library(mlird_proto STATIC Channel.cpp)
mlird_protobuf_sources(mlird_proto
  mlird/v1/compile.proto
  mlird/v1/diagnostic.proto
  mlird/v1/status.proto
  mlird/wire/worker.proto)
target_link_libraries(mlird_proto PUBLIC mlird_support)
mlird_install_library(mlird_proto common proto)

if(NOT MLIRD_SERVICE)
  return()
endif()
add_library(mlird_rpc STATIC Compression.cpp)
mlird_protobuf_sources(mlird_rpc mlird/v1/compiler.proto grpc/health/v1/health.proto)
mlird_protobuf_sources(mlird_rpc GRPC mlird/v1/compiler.proto)
target_link_libraries(mlird_rpc PUBLIC mlird_proto mlird::grpc PRIVATE zstd)
mlird_install_library(mlird_rpc client rpc)
