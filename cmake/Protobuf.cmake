include(MlirdPackages)
find_program(PROTOC protoc REQUIRED)
if(MLIRD_SERVICE)
  find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)
  mlird_import_packages(grpc grpc++)
endif()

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
