# cmake -DTRANSLATE=<mlir-translate> -DRUNTIME=<path without extension> -P EmbedRuntime.cmake
# Turns the runtime's LLVM IR into a string literal of MLIR, for RuntimeLinker.cpp.
file(READ ${RUNTIME}.ll text)
# Drops what ties it to the target that it was compiled for.
string(REGEX REPLACE " \"[a-z-]+\"=\"[^\"]*\"" "" text "${text}")
string(REGEX REPLACE "\n(target |!llvm\\.)[^\n]*" "" text "${text}")
file(WRITE ${RUNTIME}.portable.ll "${text}")
execute_process(COMMAND ${TRANSLATE} --import-llvm ${RUNTIME}.portable.ll
  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${RUNTIME}.mlir.inc "R\"mlir(${text})mlir\"\n")
