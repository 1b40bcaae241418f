# Two components: `programs`, and `development` for find_package(mlird).
# Packaging.cmake adds the others.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(MLIRD_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/mlird)
# All that find_package(mlird COMPONENTS compile) needs, beside the program.
set(MLIRD_PACKAGE_FILES
  ${PROJECT_BINARY_DIR}/mlirdConfig.cmake
  ${PROJECT_BINARY_DIR}/mlirdConfigVersion.cmake
  ${PROJECT_SOURCE_DIR}/cmake/MlirdCompile.cmake)

# mlird_install_library(<target> <common|client|worker> <name after mlird::>)
function(mlird_install_library target part name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT mlird-${part} COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# mlird_install_package(<client|worker>...)
function(mlird_install_package)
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

  configure_package_config_file(cmake/mlirdConfig.cmake.in mlirdConfig.cmake
    INSTALL_DESTINATION ${MLIRD_PACKAGE_DIR} PATH_VARS CMAKE_INSTALL_BINDIR
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  # A project that only compiles models may be built for another machine.
  write_basic_package_version_file(mlirdConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(FILES ${MLIRD_PACKAGE_FILES}
    cmake/MlirdMLIR.cmake cmake/MlirdPackages.cmake cmake/MlirdStatic.cmake
    DESTINATION ${MLIRD_PACKAGE_DIR} COMPONENT development)
endfunction()
