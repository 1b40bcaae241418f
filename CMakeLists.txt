cmake_minimum_required(VERSION 3.25)
project(mlird VERSION 0.1.0 LANGUAGES C CXX)

option(MLIRD_PASSES "Build mlird's own dialects and passes" ON)
option(MLIRD_STATIC "Link the client and the worker statically, for speed" ON)
option(MLIRD_TESTS "Build the tests" ON)
option(MLIRD_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerSettings)
include(MlirdMLIR)

if(MLIRD_PASSES)
  add_subdirectory(passes)
endif()

if(MLIRD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
