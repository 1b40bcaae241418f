find_package(GTest REQUIRED)
# The one that Debian's Python packages are installed for.
set(MLIRD_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs tests")
# Test programs stay apart from the product.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

add_executable(service-tests
  unit/client/ClientTest.cpp
  unit/client/NpyTest.cpp
  unit/client/PathsTest.cpp
  unit/proto/ChannelTest.cpp
  unit/server/EntryFormatTest.cpp
  unit/server/ListenerTest.cpp
  unit/server/MachineTest.cpp
  unit/server/RequestTest.cpp
  unit/server/SchedulerTest.cpp
  unit/support/TextTest.cpp)
target_link_libraries(service-tests PRIVATE
  mlird_client_common mlird_server mlird_tensors GTest::gmock GTest::gtest_main)
target_compile_definitions(service-tests PRIVATE
  SERVER_PROGRAM="$<TARGET_FILE:mlird-server>"
  FAULTY_WORKER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/faulty-worker")
target_compile_options(service-tests PRIVATE -O0)
target_precompile_headers(service-tests PRIVATE
  <absl/status/statusor.h> <gmock/gmock.h> <google/protobuf/message.h> <thread>)
add_test(NAME unit/service COMMAND service-tests)

# Its test builds it against an installation. This gives clang-tidy its flags.
add_library(cpp-client-example OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/examples/cpp-client/main.cpp)
target_link_libraries(cpp-client-example PRIVATE mlird::client)

# The same for this worker.
if(TARGET mlird_worker)
  add_library(instrumented-worker OBJECT EXCLUDE_FROM_ALL service/worker/instrumented/Worker.cpp)
  target_link_libraries(instrumented-worker PRIVATE mlird::worker)
endif()

# These run the programs themselves.
file(GLOB scenarios CONFIGURE_DEPENDS service/*/test_*.py)
if(MLIRD_SANITIZE)
  list(FILTER scenarios EXCLUDE REGEX "cmake_package|custom_worker|example_clients|instrumented_worker|wheel")
  set(soak_flags --sanitized)
endif()
foreach(scenario ${scenarios})
  string(REGEX REPLACE ".*/([a-z]+)/test_(.*)\\.py" "service/\\1/\\2" name ${scenario})
  add_test(NAME ${name}
    COMMAND ${MLIRD_PYTHON} -B -m pytest -q -p no:cacheprovider ${scenario})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support
    MLIRD_LLVM_PROGRAMS=${LLVM_TOOLS_BINARY_DIR}
    MLIRD_PROGRAMS=${PROJECT_BINARY_DIR}/bin)
endforeach()

add_test(NAME service/soak COMMAND ${PROJECT_SOURCE_DIR}/bench/soak
  --programs ${PROJECT_BINARY_DIR}/bin --jobs 1500 ${soak_flags})

# mlird_add_lit_test(<name> <folder below tests/> [<flag of lit>...])
function(mlird_add_lit_test name folder)
  add_test(NAME lit/${name} COMMAND ${MLIRD_PYTHON} ${LLVM_TOOLS_BINARY_DIR}/lit
    --verbose --param build=${PROJECT_BINARY_DIR} ${ARGN}
    --param llvm=${LLVM_TOOLS_BINARY_DIR} ${PROJECT_SOURCE_DIR}/tests/${folder})
endfunction()

if(MLIRD_SANITIZE)
  # A sanitizer's runtime cannot live in the sandbox, which the tests need, so the
  # servers' workers are those of the default build.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  foreach(program
      bin/mlird-worker tests/bin/faulty-worker tests/bin/hostile-worker tests/bin/planted-worker
      tests/bin/without-landlock)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/build/${program}
      ${PROJECT_BINARY_DIR}/${program} SYMBOLIC)
  endforeach()
  # A sanitized worker can still run alone.
  if(TARGET mlird-worker AND MLIRD_PASSES)
    set_target_properties(mlird-worker PROPERTIES OUTPUT_NAME sanitized-worker)
    mlird_add_lit_test(passes passes --param alone=$<TARGET_FILE:mlird-worker>)
  endif()
  return()
endif()

add_executable(worker-tests
  unit/worker/CompileTest.cpp
  unit/worker/ConstantsTest.cpp
  unit/worker/InProcess.cpp
  unit/worker/ReproducerTest.cpp)
target_link_libraries(worker-tests PRIVATE
  mlird_compile mlird::mlir_shared GTest::gmock GTest::gtest_main)
target_compile_options(worker-tests PRIVATE -O0)
add_test(NAME unit/worker COMMAND worker-tests)

add_subdirectory(tools)
mlird_add_lit_test(cli cli)
mlird_add_lit_test(scripts scripts)
if(MLIRD_PASSES)
  add_subdirectory(fuzz)
  add_subdirectory(models)
  add_subdirectory(passes)
  add_subdirectory(${PROJECT_SOURCE_DIR}/scripts/docs docs)
  mlird_add_lit_test(passes passes)
  mlird_add_lit_test(objects passes --param objects)
  # Each runs for minutes, so a slow machine would pass the limit for a hung test.
  set_tests_properties(lit/passes lit/objects PROPERTIES TIMEOUT 2400)
endif()
