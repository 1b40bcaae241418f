find_package(GTest REQUIRED)
# The one that Debian's Python packages are installed for.
set(MLIRD_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs tests")

# mlird_add_lit_test(<folder below tests/>)
function(mlird_add_lit_test folder)
  add_test(NAME lit/${folder} COMMAND ${MLIRD_PYTHON} ${LLVM_TOOLS_BINARY_DIR}/lit
    --verbose --param build=${PROJECT_BINARY_DIR}
    --param llvm=${LLVM_TOOLS_BINARY_DIR} ${PROJECT_SOURCE_DIR}/tests/${folder})
endfunction()

add_subdirectory(worker)
if(MLIRD_PASSES)
  add_subdirectory(passes)
  mlird_add_lit_test(passes)
endif()
