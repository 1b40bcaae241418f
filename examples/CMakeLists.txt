# Builds row_sum.c with the model that it calls:
#
#   cmake -S examples -B /tmp/row_sum && cmake --build /tmp/row_sum && /tmp/row_sum/row_sum
cmake_minimum_required(VERSION 3.25)
project(row_sum LANGUAGES C)

find_package(mlird REQUIRED COMPONENTS compile)
mlird_compile(OUTPUT row_sum.o HEADER row_sum.h INPUT row_sum.onnx)

add_executable(row_sum row_sum.c ${CMAKE_CURRENT_BINARY_DIR}/row_sum.o)
target_include_directories(row_sum PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(row_sum PRIVATE m)
