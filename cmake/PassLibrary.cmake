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
