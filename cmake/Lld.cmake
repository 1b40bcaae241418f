# mlird_add_lld(<target>)
# Puts lld's ELF linker into the library <target>, so that a team's own worker
# links without it. passes/codegen/Emit/NoBitcode.cpp says what is left out.
function(mlird_add_lld target)
  foreach(part ELF Common)
    find_library(MLIRD_LLD_${part} liblld${part}.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
    list(APPEND archives ${MLIRD_LLD_${part}})
  endforeach()
  find_program(MLIRD_OBJCOPY llvm-objcopy HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

  # A weak definition yields to ours, and a weak reference brings in no code.
  set(edits _ZN3lld3elf15BitcodeCompiler* _ZN4llvm3lto* _ZNK4llvm3lto* _ZTVN4llvm3lto*)
  list(TRANSFORM edits PREPEND --weaken-symbol=)
  foreach(back_end ${LLVM_TARGETS_TO_BUILD})
    list(APPEND edits --redefine-sym=LLVMInitialize${back_end}AsmParser=mlirdSkipAssembler)
  endforeach()
  add_custom_command(OUTPUT lld.o
    COMMAND ${CMAKE_LINKER} -r --whole-archive ${archives} -o lld.o
    COMMAND ${MLIRD_OBJCOPY} --wildcard ${edits} lld.o
    DEPENDS ${archives} VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lld.o)
endfunction()
