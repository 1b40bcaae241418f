add_library(mlird_support STATIC Bytes.cpp FileDescriptor.cpp Spawn.cpp Text.cpp)
# For Abseil, and for protobuf's check of UTF-8.
target_link_libraries(mlird_support PUBLIC mlird::protobuf)
mlird_install_library(mlird_support common support)

if(MLIRD_SERVICE)
  # The worker needs neither of these, and so not their libraries.
  add_library(mlird_digest STATIC BlockDigest.cpp)
  target_link_libraries(mlird_digest PUBLIC mlird_support crypto)
  mlird_install_library(mlird_digest client digest)
endif()
if(MLIRD_SERVICE AND NOT MLIRD_CLIENT_ONLY)
  pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
  add_library(mlird_symbols STATIC Symbols.cpp)
  target_link_libraries(mlird_symbols PRIVATE PkgConfig::libelf)
endif()
