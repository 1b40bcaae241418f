# The generated pages of docs/reference. The target update-docs writes them, and
# the tests docs/* fail while one is stale.

add_executable(error-reference ErrorReference.cpp)
target_link_libraries(error-reference PRIVATE mlird_client_common)
target_precompile_headers(error-reference REUSE_FROM mlird_client)

add_executable(operator-lists OperatorLists.cpp)
target_link_libraries(operator-lists PRIVATE mlird_passes mlird::mlir_shared)
target_precompile_headers(operator-lists REUSE_FROM mlird_passes_pch)

set(pages ${PROJECT_SOURCE_DIR}/docs/reference)
set(pass_reference ${CMAKE_CURRENT_SOURCE_DIR}/pass-reference)
set(tools ${PROJECT_BINARY_DIR}/bin ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen
  ${MLIR_INCLUDE_DIRS})

add_test(NAME docs/errors COMMAND error-reference check ${pages}/errors.md)
add_test(NAME docs/operators COMMAND operator-lists check ${pages})
add_test(NAME docs/passes COMMAND ${pass_reference} check ${tools})
add_custom_target(update-docs
  COMMAND error-reference update ${pages}/errors.md
  COMMAND operator-lists update ${pages}
  COMMAND ${pass_reference} update ${tools})
add_dependencies(update-docs programs)
