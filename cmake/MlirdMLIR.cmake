# Three ways to depend on the MLIR that MLIR_DIR names:
#   mlird::mlir_headers  for libraries
#   mlird::mlir_shared   for programs that should link fast, such as tests
#   mlird::mlir_static   for workers, which fork three times faster this way
find_package(MLIR REQUIRED CONFIG)
if(TARGET mlird::mlir_headers)
  return()
endif()

add_library(mlird::mlir_headers INTERFACE IMPORTED GLOBAL)
target_include_directories(mlird::mlir_headers INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(mlird::mlir_headers INTERFACE -fno-rtti)
endif()

add_library(mlird::mlir_shared INTERFACE IMPORTED GLOBAL)
target_link_libraries(mlird::mlir_shared INTERFACE mlird::mlir_headers MLIR LLVM)

# The archives are named as files because Debian's CMake targets for them
# would bring in the shared libLLVM as well.
file(GLOB mlird_archives
  ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(JOIN mlird_archives "," mlird_archives)
add_library(mlird::mlir_static INTERFACE IMPORTED GLOBAL)
target_link_libraries(mlird::mlir_static INTERFACE mlird::mlir_headers
  "$<LINK_GROUP:RESCAN,${mlird_archives}>" z zstd)

include(${CMAKE_CURRENT_LIST_DIR}/MlirdStatic.cmake)

# mlird_add_worker(<target> <source>...)
# A program for `mlird-server --worker`, whose main calls mlird::workerMain.
function(mlird_add_worker target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE mlird::worker)
  if(MLIRD_STATIC)
    target_link_libraries(${target} PRIVATE mlird::mlir_static)
    _mlird_link_statically(${target})
    # The alignment lets the kernel map the code in huge pages.
    target_link_options(${target} PRIVATE LINKER:-z,max-page-size=0x200000,-z,separate-code)
  else()
    target_link_libraries(${target} PRIVATE mlird::mlir_shared)
  endif()
  # GCC links these two only on demand, and the worker's references are weak.
  _mlird_has_flag(has_gcov ${target} "--coverage|-fprofile-arcs")
  target_link_options(${target} PRIVATE
    "$<${has_gcov}:LINKER:--undefined=__gcov_dump,--undefined=__gcov_reset>")
endfunction()
