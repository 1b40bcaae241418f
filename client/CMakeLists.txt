find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(mlird_client STATIC
  lib/Client.cpp
  lib/ConfigFile.cpp
  lib/Endpoint.cpp
  lib/PrivateServer.cpp
  lib/RetryPolicy.cpp
  lib/ServerEnvironment.cpp
  lib/Servers.cpp
  lib/Settings.cpp
  lib/StoreKey.cpp
  lib/ToolchainGuard.cpp
  lib/Transfer.cpp
  lib/Trust.cpp
  lib/Uploader.cpp
  lib/WorkerFile.cpp)
add_library(mlird::client ALIAS mlird_client)
target_include_directories(mlird_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(mlird_client PUBLIC mlird_rpc PRIVATE mlird_digest)
target_precompile_headers(mlird_client PRIVATE ${MLIRD_RPC_HEADERS})
mlird_install_library(mlird_client client client)

# What all the programs share.
add_library(mlird_client_common STATIC
  common/DiagnosticText.cpp
  common/Explain.cpp
  common/FileAccess.cpp
  common/GitHubLog.cpp
  common/InputReader.cpp
  common/LocalFiles.cpp
  common/OutputFile.cpp
  common/OutputNames.cpp
  common/Parallelism.cpp
  common/ReadFiles.cpp
  common/SavedModelFolder.cpp
  common/Startup.cpp
  common/Terminal.cpp)
target_link_libraries(mlird_client_common PUBLIC mlird_client)
target_precompile_headers(mlird_client_common REUSE_FROM mlird_client)

# The stand-ins for upstream's tools differ only in the tool that they ask for.
add_library(mlird_tool_driver STATIC mlird-opt/Driver.cpp mlird-opt/OptArguments.cpp)
target_link_libraries(mlird_tool_driver PUBLIC mlird_client_common)
target_precompile_headers(mlird_tool_driver REUSE_FROM mlird_client)
add_executable(mlird-opt mlird-opt/OptMain.cpp)
add_executable(mlird-translate mlird-opt/TranslateMain.cpp)
target_link_libraries(mlird-opt PRIVATE mlird_tool_driver)
target_link_libraries(mlird-translate PRIVATE mlird_tool_driver)

add_library(mlird_tensors STATIC
  mlird/tensors/ElementType.cpp
  mlird/tensors/Npy.cpp
  mlird/tensors/NpyHeader.cpp
  mlird/tensors/Tensor.cpp
  mlird/tensors/TensorText.cpp)
# LLVM knows the formats of the narrow floats.
set_source_files_properties(mlird/tensors/ElementType.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${LLVM_INCLUDE_DIRS}")
target_link_libraries(mlird_tensors PUBLIC mlird_support
  PRIVATE ${LLVM_LIBRARY_DIR}/libLLVMSupport.a ${LLVM_LIBRARY_DIR}/libLLVMDemangle.a)

add_executable(mlird
  mlird/ServerCommands.cpp
  mlird/TrustCommand.cpp
  mlird/arguments/Arguments.cpp
  mlird/arguments/NativeTarget.cpp
  mlird/check/Check.cpp
  mlird/check/CheckCommand.cpp
  mlird/check/Command.cpp
  mlird/check/Evidence.cpp
  mlird/check/GivenInputs.cpp
  mlird/check/Libraries.cpp
  mlird/check/Report.cpp
  mlird/check/Snapshots.cpp
  mlird/check/Verdict.cpp
  mlird/compile/BatchReport.cpp
  mlird/compile/CompileCommand.cpp
  mlird/compile/Depfile.cpp
  mlird/compile/JobSender.cpp
  mlird/compile/Json.cpp
  mlird/compile/TimingText.cpp
  mlird/inspect/InspectCommand.cpp
  mlird/inspect/SummaryText.cpp
  mlird/model/Confinement.cpp
  mlird/model/Description.cpp
  mlird/model/Inputs.cpp
  mlird/model/LoadedModel.cpp
  mlird/model/ResultFiles.cpp
  mlird/reduce/KeptDifference.cpp
  mlird/reduce/Progress.cpp
  mlird/reduce/ReduceCommand.cpp
  mlird/reduce/Search.cpp
  mlird/reduce/Trials.cpp
  mlird/run/BenchmarkText.cpp
  mlird/run/RandomInput.cpp
  mlird/run/RunCommand.cpp
  mlird/trace/Failure.cpp
  mlird/trace/Folder.cpp
  mlird/trace/Investigation.cpp
  mlird/trace/Page.cpp
  mlird/trace/Record.cpp
  mlird/trace/Recorder.cpp
  mlird/trace/Reproducer.cpp
  mlird/values/Calls.cpp
  mlird/values/Comparison.cpp
  mlird/values/FurtherSets.cpp
  mlird/values/InputDrawer.cpp
  mlird/values/InputSets.cpp
  mlird/values/Program.cpp
  mlird/values/RandomValues.cpp
  mlird/values/Reference.cpp
  mlird/values/Rounding.cpp
  mlird/values/Stability.cpp
  mlird/values/Trial.cpp
  mlird/main.cpp)
target_link_libraries(mlird PRIVATE CLI11::CLI11 crypto nlohmann_json::nlohmann_json)
target_link_libraries(mlird PRIVATE mlird_runner_channel mlird_sandbox mlird_tensors)
add_dependencies(mlird mlird-runner)
mlird_uses_cli11(mlird/arguments/Arguments.cpp)
# Only LLVM knows its names for this machine's CPU and features.
set_source_files_properties(mlird/arguments/NativeTarget.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${LLVM_INCLUDE_DIRS}" SKIP_PRECOMPILE_HEADERS ON)
foreach(part TargetParser Support Demangle)
  target_link_libraries(mlird PRIVATE ${LLVM_LIBRARY_DIR}/libLLVM${part}.a)
endforeach()

# The page of a trace is kept as HTML, CSS and JavaScript, and built in as text.
set(page_parts index.html page.css match.js diff.js listing.js main.js)
list(TRANSFORM page_parts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/mlird/trace/page/)
add_custom_command(OUTPUT PageParts.cpp
  COMMAND ${CMAKE_COMMAND} "-DPARTS=${page_parts}" -DOUTPUT=PageParts.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/mlird/trace/EmbedPage.cmake
  DEPENDS ${page_parts} mlird/trace/EmbedPage.cmake VERBATIM)
target_sources(mlird PRIVATE PageParts.cpp)

foreach(program mlird mlird-opt mlird-translate)
  target_link_libraries(${program} PRIVATE mlird_client_common)
  target_precompile_headers(${program} REUSE_FROM mlird_client)
  # Loading gRPC's 55 shared libraries takes longer than a small compile.
  if(MLIRD_STATIC)
    _mlird_link_statically(${program})
  endif()
endforeach()
install(TARGETS mlird mlird-opt mlird-translate COMPONENT programs)

# What the Python package's wheel holds.
set(wheel_programs mlird mlird-runner)
add_custom_target(wheel-programs DEPENDS ${wheel_programs})
install(TARGETS ${wheel_programs} DESTINATION bin COMPONENT wheel EXCLUDE_FROM_ALL)
