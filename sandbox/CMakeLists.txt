mlird_import_packages(seccomp libseccomp)

add_library(mlird_sandbox STATIC Landlock.cpp SyscallRules.cpp)
target_link_libraries(mlird_sandbox PUBLIC mlird_support mlird::seccomp)
if(NOT MLIRD_CLIENT_ONLY AND NOT MLIRD_SANITIZE MATCHES thread)
  mlird_install_library(mlird_sandbox worker sandbox)
endif()
