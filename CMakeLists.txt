cmake_minimum_required(VERSION 3.25)
project(mlird VERSION 0.1.0 LANGUAGES C CXX)

include(CMakeDependentOption)
option(MLIRD_PASSES "Build mlird's own dialects and passes" ON)
option(MLIRD_SERVICE "Build the server and the clients, which need gRPC" ON)
option(MLIRD_STATIC "Link the clients and the worker statically, for speed" ON)
option(MLIRD_WERROR "Treat warnings as errors" OFF)
cmake_dependent_option(MLIRD_TESTS "Build the tests" ON MLIRD_SERVICE OFF)
cmake_dependent_option(MLIRD_CLIENT_ONLY "Build only the clients, which need no MLIR"
  OFF MLIRD_SERVICE OFF)
set(MLIRD_SANITIZE "" CACHE STRING "Build with these sanitizers, for the tests")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerSettings)
include(Install)
include(Protobuf)

add_subdirectory(support)
add_subdirectory(proto)
add_subdirectory(sandbox)
if(MLIRD_CLIENT_ONLY)
  # For the names of CPUs, which must be those that the worker's LLVM knows.
  find_package(LLVM 22.1 REQUIRED CONFIG)
  include(MlirdStatic)
  add_subdirectory(runner)
  add_subdirectory(client)
  return()
endif()

include(MlirdMLIR)
add_custom_target(programs)

# TSan would see no lock of MLIR, which is not built with it.
if(NOT MLIRD_SANITIZE MATCHES thread)
  if(MLIRD_SANITIZE)
    # These two checks need MLIR's own code to be built with them.
    target_compile_options(mlird::mlir_headers INTERFACE -fno-sanitize=vptr,function)
  endif()
  if(MLIRD_PASSES)
    add_subdirectory(passes)
  endif()
  add_subdirectory(worker)
  add_dependencies(programs mlird-worker)
  if(MLIRD_TESTS)
    add_subdirectory(bench)
  endif()
  list(APPEND components worker)
endif()

if(MLIRD_SERVICE)
  add_subdirectory(launcher)
  add_subdirectory(runner)
  add_subdirectory(server)
  add_subdirectory(client)
  add_dependencies(programs
    mlird mlird-launcher mlird-opt mlird-runner mlird-server mlird-translate)
  list(APPEND components client)
endif()

mlird_install_package(${components})
if(MLIRD_SERVICE AND NOT MLIRD_SANITIZE)
  include(Packaging)
endif()

if(MLIRD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
