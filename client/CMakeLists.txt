find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(mlird_client STATIC
  Client.cpp
  ConfigFile.cpp
  Endpoint.cpp
  PrivateServer.cpp
  ServerEnvironment.cpp
  Settings.cpp
  Transfer.cpp
  Trust.cpp)
add_library(mlird::client ALIAS mlird_client)
target_include_directories(mlird_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(mlird_client PUBLIC mlird_rpc)
target_precompile_headers(mlird_client PRIVATE ${MLIRD_RPC_HEADERS})
mlird_install_library(mlird_client client client)

# The two command lines, less their main functions.
add_library(mlird_cli STATIC
  cli/Arguments.cpp
  cli/BatchReport.cpp
  cli/CompileCommand.cpp
  cli/DiagnosticText.cpp
  cli/Explain.cpp
  cli/FileAccess.cpp
  cli/InputReader.cpp
  cli/Json.cpp
  cli/LocalFiles.cpp
  cli/NativeTarget.cpp
  cli/OutputFile.cpp
  cli/OutputNames.cpp
  cli/Parallelism.cpp
  cli/ReadFiles.cpp
  cli/ServerCommands.cpp
  cli/Terminal.cpp
  cli/TimingText.cpp
  cli/TrustCommand.cpp
  cli/WorkflowCommands.cpp
  opt/OptArguments.cpp
  reduce/Progress.cpp
  reduce/ReduceCommand.cpp
  reduce/Search.cpp
  reduce/Trials.cpp
  trace/Failure.cpp
  trace/Folder.cpp
  trace/Investigation.cpp
  trace/Record.cpp
  trace/Recorder.cpp
  trace/Reproducer.cpp)
target_link_libraries(mlird_cli PUBLIC mlird_client
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(mlird_cli REUSE_FROM mlird_client)
mlird_uses_cli11(cli/Arguments.cpp)
# `mlird explain` prints the manual's own text.
set(error_manual ${PROJECT_SOURCE_DIR}/docs/errors.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${error_manual})
file(READ ${error_manual} error_text)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/gen/client/cli/ErrorManual.inc
  CONTENT "R\"manual(@error_text@)manual\"\n" @ONLY)
# Only LLVM knows its names for this machine's CPU and features.
set_source_files_properties(cli/NativeTarget.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${LLVM_INCLUDE_DIRS}" SKIP_PRECOMPILE_HEADERS ON)
foreach(part TargetParser Support Demangle)
  target_link_libraries(mlird_cli PRIVATE ${LLVM_LIBRARY_DIR}/libLLVM${part}.a)
endforeach()

# The page of a trace is kept as HTML, CSS and JavaScript, and built in as text.
set(page_parts index.html page.css match.js diff.js listing.js main.js)
list(TRANSFORM page_parts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/trace/page/)
add_custom_command(OUTPUT PageParts.cpp
  COMMAND ${CMAKE_COMMAND} "-DPARTS=${page_parts}" -DOUTPUT=PageParts.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/trace/EmbedPage.cmake
  DEPENDS ${page_parts} trace/EmbedPage.cmake VERBATIM)
target_sources(mlird_cli PRIVATE trace/Page.cpp PageParts.cpp)
target_link_libraries(mlird_cli PRIVATE crypto)

add_executable(mlird cli/main.cpp)
add_executable(mlird-opt opt/main.cpp)
foreach(program mlird mlird-opt)
  target_link_libraries(${program} PRIVATE mlird_cli)
  target_precompile_headers(${program} REUSE_FROM mlird_client)
  # Loading gRPC's 55 shared libraries takes longer than a small compile.
  if(MLIRD_STATIC)
    target_link_options(${program} PRIVATE -static)
  endif()
endforeach()
install(TARGETS mlird mlird-opt COMPONENT programs)
