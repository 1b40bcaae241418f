add_subdirectory(IR)
add_subdirectory(Import)
add_subdirectory(Transforms)
