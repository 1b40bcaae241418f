set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-fno-exceptions -ffunction-sections -fdata-sections
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers)
add_link_options(LINKER:--gc-sections LINKER:--build-id=sha1)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Without a timestamp in it, a precompiled header can come from ccache.
  add_compile_options(-Wthread-safety "SHELL:-Xclang -fno-pch-timestamp")
endif()
if(MLIRD_WERROR)
  add_compile_options(-Werror)
endif()
if(MLIRD_SANITIZE)
  add_compile_options(-fsanitize=${MLIRD_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${MLIRD_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${CCACHE})
endif()

# Our headers are named from the root. Generated ones count as system headers,
# so that neither the compiler nor clang-tidy judges them.
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/gen)

add_compile_definitions(MLIRD_VERSION="${PROJECT_VERSION}")

# mlird_uses_cli11(<source>)
# CLI11 needs exceptions, which the precompiled headers are built without.
function(mlird_uses_cli11 source)
  set_source_files_properties(${source} PROPERTIES
    COMPILE_OPTIONS "-fexceptions;-O1" SKIP_PRECOMPILE_HEADERS ON)
endfunction()
