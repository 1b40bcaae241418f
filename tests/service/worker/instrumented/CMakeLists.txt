# For test_instrumented_worker.py, which builds it against an installation.
cmake_minimum_required(VERSION 3.25)
project(instrumented LANGUAGES C CXX)

find_package(mlird REQUIRED COMPONENTS worker)

function(add_instrumented_worker name)
  # Flags that come late, and from a library, are the hardest for mlird to see.
  mlird_add_worker(${name} Worker.cpp)
  add_library(${name}-flags INTERFACE)
  target_compile_options(${name}-flags INTERFACE -gline-tables-only ${ARGN})
  target_link_options(${name}-flags INTERFACE ${ARGN})
  target_link_libraries(${name} PRIVATE ${name}-flags)
endfunction()

add_instrumented_worker(sanitized-worker -fsanitize=address,undefined)
add_instrumented_worker(covered-worker -fprofile-instr-generate -fcoverage-mapping --coverage)
