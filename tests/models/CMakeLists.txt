set(check ${PROJECT_SOURCE_DIR}/scripts/check-objects ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME models/native COMMAND ${MLIRD_PYTHON} ${check} --load)
foreach(architecture aarch64 riscv64)
  add_test(NAME models/${architecture}
    COMMAND ${MLIRD_PYTHON} ${check} --as-is --emulate ${architecture})
endforeach()
add_test(NAME models/checker COMMAND ${MLIRD_PYTHON} -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/test_checker.py)
add_test(NAME models/programs COMMAND ${MLIRD_PYTHON} -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/test_programs.py)

get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} PROPERTY ENVIRONMENT
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
  MLIRD_LLVM_PROGRAMS=${LLVM_TOOLS_BINARY_DIR}
  MLIRD_PROGRAMS=${PROJECT_BINARY_DIR}/bin)
