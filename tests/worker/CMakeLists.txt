mlird_add_worker(faulty-worker FaultyWorker.cpp)

add_executable(without-landlock WithoutLandlock.cpp)
target_link_libraries(without-landlock PRIVATE mlird::seccomp)
