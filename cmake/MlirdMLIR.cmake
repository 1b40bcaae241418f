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

# Sets <result> to a generator expression that is 1 if a flag of <target> matches
# <regex>. It also sees options that the target gets later. Of several in one
# property, CMake shows only the first the options that come from libraries.
function(_mlird_has_flag result target regex)
  set(tests "$<BOOL:$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,${regex}>>")
  get_target_property(link_options ${target} LINK_OPTIONS)
  if("${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS} ${link_options}" MATCHES "${regex}")
    string(APPEND tests ",1")
  endif()
  foreach(config ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER ${config} suffix)
    if("${CMAKE_CXX_FLAGS_${suffix}} ${CMAKE_EXE_LINKER_FLAGS_${suffix}}" MATCHES "${regex}")
      string(APPEND tests ",$<CONFIG:${config}>")
    endif()
  endforeach()
  set(${result} "$<OR:${tests}>" PARENT_SCOPE)
endfunction()

function(_mlird_link_statically target)
  set(options -static LINKER:--eh-frame-hdr)
  # The start-up code skips these two if they are null. The first exception or
  # stack trace then uses the linker's index of all functions, and does not sort
  # one in memory, which takes milliseconds and makes each later fork slower.
  foreach(name __register_frame_info __deregister_frame_info)
    list(APPEND options LINKER:--wrap=${name} LINKER:--defsym=__wrap_${name}=0)
  endforeach()
  # A sanitizer's runtime needs the shared C library.
  _mlird_has_flag(is_sanitized ${target} "-fsanitize=")
  target_link_options(${target} PRIVATE "$<$<NOT:${is_sanitized}>:${options}>")
endfunction()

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
