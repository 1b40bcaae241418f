# Beside the tests, so that nothing takes them for the product.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

mlird_add_worker(faulty-worker FaultyWorker.cpp)

add_executable(without-landlock WithoutLandlock.cpp)
target_link_libraries(without-landlock PRIVATE mlird::seccomp)
