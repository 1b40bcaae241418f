cmake_minimum_required(VERSION 3.25)
project(mlird VERSION 0.1.0 LANGUAGES C CXX)

include(CMakeDependentOption)
option(MLIRD_PASSES "Build mlird's own dialects and passes" ON)
option(MLIRD_SERVICE "Build the server and the clients, which need gRPC" ON)
option(MLIRD_STATIC "Link the clients and the worker statically, for speed" ON)
option(MLIRD_WERROR "Treat warnings as errors" OFF)
cmake_dependent_option(MLIRD_TESTS "Build the tests" ON MLIRD_SERVICE OFF)
set(MLIRD_SANITIZE "" CACHE STRING
  "Build only the server and the clients, with these sanitizers")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerSettings)
include(Install)
include(MlirdMLIR)
include(Protobuf)

add_subdirectory(proto)
add_custom_target(programs)

if(NOT MLIRD_SANITIZE)
  if(MLIRD_PASSES)
    add_subdirectory(passes)
  endif()
  add_subdirectory(worker)
  add_dependencies(programs mlird-worker)
  list(APPEND components worker)
endif()

if(MLIRD_SERVICE)
  add_subdirectory(server)
  add_subdirectory(client)
  add_dependencies(programs mlird mlird-opt mlird-server)
  list(APPEND components client)
endif()

mlird_install_package(${components})

if(MLIRD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
