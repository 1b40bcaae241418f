add_subdirectory(Format)
add_subdirectory(IR)
add_subdirectory(ToLinalg)
