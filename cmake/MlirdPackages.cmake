find_package(PkgConfig REQUIRED)

# mlird_import_packages(<name> <pkg-config module>...)
# Makes mlird::<name>. Its libraries are named with -l, so that a program
# linked with -static gets the archives and any other the shared ones.
function(mlird_import_packages name)
  if(TARGET mlird::${name})
    return()
  endif()
  pkg_check_modules(mlird_${name} REQUIRED ${ARGN})
  add_library(mlird::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(mlird::${name} INTERFACE ${mlird_${name}_INCLUDE_DIRS})
  target_link_directories(mlird::${name} INTERFACE ${mlird_${name}_STATIC_LIBRARY_DIRS})
  target_link_libraries(mlird::${name} INTERFACE ${mlird_${name}_STATIC_LIBRARIES})
endfunction()

mlird_import_packages(protobuf protobuf absl_statusor absl_str_format)
