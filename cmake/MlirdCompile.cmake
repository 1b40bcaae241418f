# Compiles models as steps of a build, with the program mlird::mlird.

# Before 3.21, DEPFILE works with only some generators. A function keeps the
# policies under which it was defined, and CMP0116 is the one for DEPFILE.
cmake_policy(VERSION 3.21...3.25)

# mlird_compile(OUTPUT <file> INPUT <file> [HEADER <file>] [PIPELINE <passes>]
#               [TRANSFORM <script>] [EMIT <format>] [OPTIONS <flag>...]
#               [DEPENDS <file or target>...])
# Adds the command that makes OUTPUT, which a target of the same folder can list
# among its sources, and its C header HEADER. Both are relative to the current
# binary folder, where the command runs. INPUT and TRANSFORM are relative to the
# current source folder.
function(mlird_compile)
  cmake_parse_arguments(PARSE_ARGV 0 arg
    "" "OUTPUT;INPUT;HEADER;PIPELINE;TRANSFORM;EMIT" "OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "mlird_compile does not know '${arg_UNPARSED_ARGUMENTS}'. "
      "Put the flags of `mlird compile` after OPTIONS, and quote a pipeline.")
  endif()
  if(NOT DEFINED arg_OUTPUT OR NOT DEFINED arg_INPUT)
    message(FATAL_ERROR "mlird_compile needs both OUTPUT <file> and INPUT <file>.")
  endif()

  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  # The build folder's own name may hold what a depfile cannot, such as `%`.
  cmake_path(RELATIVE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    OUTPUT_VARIABLE output)
  cmake_path(ABSOLUTE_PATH arg_INPUT)

  set(flags "")
  if(DEFINED arg_PIPELINE)
    list(APPEND flags "--pipeline=${arg_PIPELINE}")
  endif()
  if(DEFINED arg_TRANSFORM)
    cmake_path(ABSOLUTE_PATH arg_TRANSFORM)
    list(APPEND flags "--transform=${arg_TRANSFORM}")
  endif()
  set(make_header "")
  if(DEFINED arg_HEADER)
    cmake_path(ABSOLUTE_PATH arg_HEADER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(GET arg_HEADER PARENT_PATH header_folder)
    # With other flags, it could describe other code.
    set(make_header
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${header_folder}"
      COMMAND mlird::mlird compile "${arg_INPUT}" "--output=${arg_HEADER}" --emit=header
        ${flags} ${arg_OPTIONS})
  endif()
  if(DEFINED arg_EMIT)
    list(APPEND flags "--emit=${arg_EMIT}")
  endif()

  add_custom_command(OUTPUT "${arg_OUTPUT}" ${arg_HEADER}
    ${make_header}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND mlird::mlird compile "${arg_INPUT}" "--output=${output}" "--depfile=${output}.d"
      ${flags} ${arg_OPTIONS}
    DEPENDS mlird::mlird "${arg_INPUT}" ${arg_TRANSFORM} ${arg_DEPENDS}
    DEPFILE "${arg_OUTPUT}.d"
    COMMENT "Compiling ${output} with mlird"
    VERBATIM)
endfunction()
