add_subdirectory(IR)
add_subdirectory(ToLinalg)
add_subdirectory(Flatbuffer)
