mlird_add_worker(faulty-worker FaultyWorker.cpp)
if(MLIRD_PASSES)
  mlird_add_worker(planted-worker PlantedWorker.cpp)
  target_link_libraries(planted-worker PRIVATE mlird_own_passes)
  target_precompile_headers(planted-worker REUSE_FROM mlird_passes_pch)
endif()

add_executable(without-landlock WithoutLandlock.cpp)
target_link_libraries(without-landlock PRIVATE mlird::seccomp)

# The example is a project of its own. This gives clang-tidy its flags.
file(GLOB example ${PROJECT_SOURCE_DIR}/examples/custom-worker/*.cpp)
add_library(custom_worker_example OBJECT EXCLUDE_FROM_ALL ${example})
target_link_libraries(custom_worker_example PRIVATE mlird::worker)

add_executable(hostile-worker HostileWorker.cpp)
target_link_libraries(hostile-worker PRIVATE mlird_proto)
target_link_options(hostile-worker PRIVATE -static)
