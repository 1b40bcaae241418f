# Man pages, shell completion, and the two Debian packages. The components
# `client` and `server` are the packages' contents. They repeat files of
# `programs` and `manuals`, so an install takes them only when they are named.

set(share ${PROJECT_BINARY_DIR}/share)
find_program(HELP2MAN help2man)
if(HELP2MAN)
  set(generator ${PROJECT_SOURCE_DIR}/scripts/make-manuals)
  add_custom_command(OUTPUT ${share}/stamp
    COMMAND ${generator} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${share}
    COMMAND ${CMAKE_COMMAND} -E touch ${share}/stamp
    DEPENDS ${generator} ${PROJECT_SOURCE_DIR}/docs/reference/command-line.md
      mlird mlird-opt mlird-server mlird-translate mlird-worker
    COMMENT "Generating man pages and shell completion")
  add_custom_target(manuals ALL DEPENDS ${share}/stamp)
else()
  message(STATUS "No help2man, so no man pages, completion or packages")
endif()

foreach(part client server)
  install(DIRECTORY ${share}/${part}/ TYPE DATA COMPONENT manuals OPTIONAL)
  install(DIRECTORY ${share}/${part}/ TYPE DATA COMPONENT ${part} EXCLUDE_FROM_ALL)
endforeach()

# mlird looks for its runner beside itself.
install(TARGETS mlird mlird-opt mlird-runner mlird-translate COMPONENT client EXCLUDE_FROM_ALL)
install(FILES ${MLIRD_PACKAGE_FILES} DESTINATION ${MLIRD_PACKAGE_DIR}
  COMPONENT client EXCLUDE_FROM_ALL)
set(doc ${CMAKE_INSTALL_DATAROOTDIR}/doc/mlird)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md
  DESTINATION ${doc} COMPONENT client EXCLUDE_FROM_ALL)
install(DIRECTORY docs examples DESTINATION ${doc} COMPONENT client EXCLUDE_FROM_ALL
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

# The server looks for its worker and the launcher beside itself.
install(TARGETS mlird-server mlird-worker mlird-launcher COMPONENT server EXCLUDE_FROM_ALL)
install(FILES deploy/systemd/mlird-server.service DESTINATION lib/systemd/system
  COMPONENT server EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mlird maintainers" CACHE STRING
  "The Maintainer field of the packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compile service for MLIR")
set(CPACK_COMPONENTS_ALL client server)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Crash reports take the names of functions from the worker's symbol table.
set(CPACK_STRIP_FILES OFF)

set(CPACK_DEBIAN_CLIENT_DESCRIPTION
  "The clients mlird, mlird-opt and mlird-translate, with the manual and its examples.")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_CLIENT_PACKAGE_SUGGESTS mlird-server)
set(CPACK_DEBIAN_SERVER_DESCRIPTION
  "The server, its compiler mlird-worker, and a systemd unit.")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS mlird-client)
include(CPack)
