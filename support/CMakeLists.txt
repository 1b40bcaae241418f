add_library(mlird_support STATIC Bytes.cpp FileDescriptor.cpp Spawn.cpp Text.cpp)
# For Abseil, and for protobuf's check of UTF-8.
target_link_libraries(mlird_support PUBLIC mlird::protobuf)
mlird_install_library(mlird_support common support)
