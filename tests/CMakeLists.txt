find_package(GTest REQUIRED)

if(MLIRD_PASSES)
  add_subdirectory(passes)
endif()
