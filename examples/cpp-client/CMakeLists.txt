cmake_minimum_required(VERSION 3.25)
project(compile-one LANGUAGES CXX)

find_package(mlird REQUIRED COMPONENTS client)
add_executable(compile-one main.cpp)
target_compile_features(compile-one PRIVATE cxx_std_20)
target_link_libraries(compile-one PRIVATE mlird::client)
