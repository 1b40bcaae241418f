# mlird_tablegen(<target> <file.td> <output> <mlir-tblgen flag>...)
# Generates <output> for <target>. It is included by the folder of the .td
# file: passes/tf/IR/Ops.td gives "passes/tf/IR/<output>".
function(mlird_tablegen target source output)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE folder)
  cmake_path(GET folder PARENT_PATH folder)
  set(folder ${PROJECT_BINARY_DIR}/gen/${folder})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${output}
    COMMAND mlir-tblgen ${ARGN} -I ${PROJECT_SOURCE_DIR} -I ${MLIR_INCLUDE_DIRS}
      ${source} -o ${folder}/${output} -d ${folder}/${output}.d
      --write-if-changed
    DEPENDS ${source}
    DEPFILE ${folder}/${output}.d)
  target_sources(${target} PRIVATE ${folder}/${output})
endfunction()

# mlird_add_pass_library(<target> <source>...)
# A library under passes/, on the shared precompiled header.
function(mlird_add_pass_library target)
  add_library(${target} STATIC ${ARGN})
  target_link_libraries(${target} PUBLIC mlird::mlir_headers)
  target_precompile_headers(${target} REUSE_FROM mlird_passes_pch)
  mlird_install_library(${target} worker ${target})
endfunction()

# mlird_embed_runtime(<target> <folder> <C file without .c>... HEADERS <header>...)
# A runtime becomes part of each module, so it is kept as text in the LLVM dialect,
# in "<folder>.mlir.inc". It is compiled for RISC-V, whose conventions for integers
# are safe on the other targets too.
function(mlird_embed_runtime target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" HEADERS)
  find_program(MLIRD_RUNTIME_COMPILER clang PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
  file(RELATIVE_PATH here ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(runtime ${PROJECT_BINARY_DIR}/gen/${here}/${folder})
  cmake_path(GET runtime PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  set(parts)
  foreach(part ${arg_UNPARSED_ARGUMENTS})
    add_custom_command(OUTPUT ${runtime}.${part}.ll
      COMMAND ${MLIRD_RUNTIME_COMPILER} --target=riscv64-linux-gnu -std=c11 -Os -fPIC -nostdlibinc
        -fno-strict-aliasing -fno-semantic-interposition -Wall -Wextra -Werror
        -I ${PROJECT_SOURCE_DIR} -S -emit-llvm ${folder}/${part}.c -o ${runtime}.${part}.ll
      DEPENDS ${folder}/${part}.c ${arg_HEADERS}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    list(APPEND parts ${runtime}.${part}.ll)
  endforeach()
  set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRuntime.cmake)
  add_custom_command(OUTPUT ${runtime}.mlir.inc
    COMMAND $<TARGET_FILE:llvm-link> -S ${parts} -o ${runtime}.ll
    COMMAND ${CMAKE_COMMAND} -DTRANSLATE=$<TARGET_FILE:mlir-translate> -DRUNTIME=${runtime} -P ${embed}
    DEPENDS ${parts} ${embed})
  target_sources(${target} PRIVATE ${runtime}.mlir.inc)
endfunction()

# mlird_flatc(<variable> <name>)
# Generates <name>.h.inc from <name>.fbs, and sets <variable> to its path. It is
# included by the folder of the schema.
function(mlird_flatc variable name)
  find_program(MLIRD_FLATC flatc REQUIRED)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR
    BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
  set(folder ${PROJECT_BINARY_DIR}/gen/${folder})
  add_custom_command(OUTPUT ${folder}/${name}.h.inc
    COMMAND ${MLIRD_FLATC} --cpp --filename-suffix .h --filename-ext inc
      -o ${folder} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.fbs
    DEPENDS ${name}.fbs)
  set(${variable} ${folder}/${name}.h.inc PARENT_SCOPE)
endfunction()
