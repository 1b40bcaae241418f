find_package(PkgConfig REQUIRED)
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

# mlird_import_packages(<name> <pkg-config module>...)
# Makes mlird::<name>. Its libraries are named with -l, so that a program
# linked with -static gets the archives and any other the shared ones.
function(mlird_import_packages name)
  pkg_check_modules(${name} REQUIRED ${ARGN})
  add_library(mlird::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(mlird::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_link_directories(mlird::${name} INTERFACE ${${name}_STATIC_LIBRARY_DIRS})
  target_link_libraries(mlird::${name} INTERFACE ${${name}_STATIC_LIBRARIES})
endfunction()

mlird_import_packages(protobuf protobuf absl_statusor absl_str_format)
mlird_import_packages(grpc grpc++)
mlird_import_packages(seccomp libseccomp)

# mlird_protobuf_sources(<target> [GRPC] <file.proto>...)
# Adds the code for files below the current folder to <target>: the messages,
# or with GRPC the services.
function(mlird_protobuf_sources target)
  cmake_parse_arguments(arg GRPC "" "" ${ARGN})
  set(folder ${PROJECT_BINARY_DIR}/gen)
  file(MAKE_DIRECTORY ${folder})
  set(kind pb)
  set(flags --cpp_out=${folder})
  if(arg_GRPC)
    set(kind grpc.pb)
    set(flags --grpc_out=${folder} --plugin=protoc-gen-grpc=${GRPC_PLUGIN})
  endif()
  foreach(source ${arg_UNPARSED_ARGUMENTS})
    string(REGEX REPLACE "proto$" ${kind} stem ${folder}/${source})
    add_custom_command(OUTPUT ${stem}.cc ${stem}.h
      COMMAND ${PROTOC} ${flags} -I . ${source}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      DEPENDS ${source})
    target_sources(${target} PRIVATE ${stem}.cc ${stem}.h)
    set_source_files_properties(${stem}.cc PROPERTIES COMPILE_OPTIONS -w)
  endforeach()
endfunction()

# What is worth precompiling for code that speaks gRPC.
set(MLIRD_RPC_HEADERS
  <absl/status/statusor.h>
  <filesystem>
  <google/protobuf/generated_message_reflection.h>
  <google/protobuf/message.h>
  <grpcpp/grpcpp.h>
  <thread>)
