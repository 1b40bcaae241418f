# The baseline of bench/speed, which builds it. Nothing else needs it.
add_executable(static-opt EXCLUDE_FROM_ALL static-opt/main.cpp)
target_link_libraries(static-opt PRIVATE mlird::mlir_static)
target_link_options(static-opt PRIVATE -static)
set_target_properties(static-opt PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
