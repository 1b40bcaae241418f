add_library(mlird_runner_channel STATIC Channel.cpp)

add_executable(mlird-runner Benchmark.cpp Call.cpp Confine.cpp Model.cpp main.cpp)
# A model needs libm, and the hook that Benchmark.cpp defines.
target_link_libraries(mlird-runner PRIVATE mlird_runner_channel ${CMAKE_DL_LIBS}
  -Wl,--push-state,--no-as-needed,-lm,--pop-state)
target_link_options(mlird-runner PRIVATE LINKER:--export-dynamic-symbol=mlird_enter_node)
# It then needs only the C library, wherever the static clients are copied to.
if(MLIRD_STATIC AND NOT MLIRD_SANITIZE)
  target_link_options(mlird-runner PRIVATE -static-libstdc++ -static-libgcc)
endif()
install(TARGETS mlird-runner COMPONENT programs)
