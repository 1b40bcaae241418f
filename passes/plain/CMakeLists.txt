mlird_add_pass_library(mlird_plain
  Arithmetic.cpp
  Buffers.cpp
  Builder.cpp
  ControlFlow.cpp
  Expand.cpp
  Globals.cpp
  Invoker.cpp
  Library.cpp
  Linalg.cpp
  Memrefs.cpp
  Passes.cpp
  Poison.cpp
  Ports.cpp
  References.cpp
  Scalars.cpp
  Tensors.cpp
  ToLLVM.cpp
  Vectors.cpp)
mlird_tablegen(mlird_plain Passes.td Passes.h.inc -gen-pass-decls -name Plain)
mlird_embed_runtime(mlird_plain Runtime Calls Memory Tensors
  HEADERS Runtime/Layout.h Runtime/Runtime.h ../codegen/Library/Tables.h)
target_link_libraries(mlird_plain PUBLIC mlird_codegen mlird_workarounds)
target_link_libraries(mlird_passes PUBLIC mlird_plain)
