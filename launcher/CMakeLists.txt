add_executable(mlird-launcher
  Confinement.cpp
  Executable.cpp
  Gate.cpp
  Process.cpp
  Symbolizer.cpp
  Warden.cpp
  main.cpp)
target_link_libraries(mlird-launcher PRIVATE mlird_proto mlird_sandbox mlird_symbols)
target_precompile_headers(mlird-launcher PRIVATE
  <absl/status/statusor.h> <google/protobuf/generated_message_reflection.h>
  <google/protobuf/message.h>)
install(TARGETS mlird-launcher COMPONENT programs)
