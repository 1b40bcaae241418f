# Two components: `programs`, and `development` for find_package(mlird).
# Packaging.cmake adds the others.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(MLIRD_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/mlird)

# mlird_install_library(<target> <common|client|worker> <name after mlird::>)
function(mlird_install_library target part name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT mlird-${part} COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# mlird_install_package(<client|worker>...)
function(mlird_install_package)
  set(MLIRD_COMPONENTS ${ARGN})
  foreach(part common ${ARGN})
    install(EXPORT mlird-${part} NAMESPACE mlird::
      DESTINATION ${MLIRD_PACKAGE_DIR} COMPONENT development)
  endforeach()
  foreach(part ${ARGN})
    install(DIRECTORY ${part}/include/ TYPE INCLUDE COMPONENT development)
  endforeach()
  install(DIRECTORY ${PROJECT_BINARY_DIR}/gen/mlird/v1 proto/mlird/v1
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mlird COMPONENT development
    FILES_MATCHING PATTERN *.h PATTERN *.proto)

  configure_file(cmake/mlirdConfig.cmake.in mlirdConfig.cmake @ONLY)
  write_basic_package_version_file(mlirdConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion)
  install(FILES
      ${PROJECT_BINARY_DIR}/mlirdConfig.cmake
      ${PROJECT_BINARY_DIR}/mlirdConfigVersion.cmake
      cmake/MlirdMLIR.cmake
      cmake/MlirdPackages.cmake
    DESTINATION ${MLIRD_PACKAGE_DIR} COMPONENT development)
endfunction()
