# A compile, as a function. It needs no sandbox, so the unit tests can link it.
add_library(mlird_compile STATIC
  compile/Catalogue.cpp
  compile/Compile.cpp
  compile/Constants.cpp
  compile/Diagnostics.cpp
  compile/FixedInputs.cpp
  compile/Input.cpp
  compile/InvalidIr.cpp
  compile/NeedsExport.cpp
  compile/Output.cpp
  compile/PassWatch.cpp
  compile/Pipeline.cpp
  compile/Record.cpp
  compile/Replay.cpp
  compile/Reproducer.cpp
  compile/Script.cpp
  compile/Steps.cpp
  reduce/ModuleEditor.cpp
  reduce/Shrink.cpp)
target_include_directories(mlird_compile PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(mlird_compile PUBLIC mlird::mlir_headers mlird_proto)
target_precompile_headers(mlird_compile PRIVATE
  <google/protobuf/generated_message_reflection.h>
  <google/protobuf/message.h>
  <mlir/IR/BuiltinOps.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>)
mlird_install_library(mlird_compile worker compile)

add_library(mlird_worker STATIC
  Upstream.cpp
  Worker.cpp
  process/Allocation.cpp
  process/CompileJob.cpp
  process/Faults.cpp
  process/ForkServer.cpp
  process/Identity.cpp
  process/Instrumentation.cpp
  process/Job.cpp
  process/JobFiles.cpp
  process/LibcRedirect.cpp
  process/OptJob.cpp
  process/Paging.cpp
  process/Sandbox.cpp
  process/SyscallFilter.cpp
  process/ToolCommand.cpp
  process/TranslateJob.cpp)
add_library(mlird::worker ALIAS mlird_worker)
target_include_directories(mlird_worker PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(mlird_worker PUBLIC mlird::mlir_headers
  PRIVATE mlird_compile mlird_sandbox)
# Nothing calls the redirections by name, so make sure that they are linked.
target_link_options(mlird_worker INTERFACE LINKER:--undefined=open64)
# See process/Allocation.cpp.
foreach(name malloc calloc realloc aligned_alloc)
  target_link_options(mlird_worker INTERFACE
    LINKER:--wrap=${name},--undefined=__wrap_${name})
endforeach()
target_precompile_headers(mlird_worker REUSE_FROM mlird_compile)
set_source_files_properties(process/LibcRedirect.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON)
mlird_install_library(mlird_worker worker worker)

mlird_add_worker(mlird-worker main.cpp)
install(TARGETS mlird-worker COMPONENT programs)
if(MLIRD_PASSES)
  add_library(mlird_own_passes STATIC OwnPasses.cpp)
  target_link_libraries(mlird_own_passes PRIVATE mlird_worker mlird_passes)
  target_precompile_headers(mlird_own_passes REUSE_FROM mlird_compile)
  mlird_install_library(mlird_own_passes worker passes)
  target_link_libraries(mlird-worker PRIVATE mlird_own_passes)
  target_compile_definitions(mlird-worker PRIVATE MLIRD_HAS_PASSES)
endif()
if(MLIRD_STATIC AND EXISTS ${LLVM_LIBRARY_DIR}/libMLIRLLVMTestPasses.a)
  target_compile_definitions(mlird-worker PRIVATE MLIRD_HAS_UPSTREAM_TEST_PASSES)
endif()
