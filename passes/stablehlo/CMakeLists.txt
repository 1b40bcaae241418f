add_subdirectory(Analysis)
add_subdirectory(IR)
add_subdirectory(ToLinalg)
add_subdirectory(Transforms)
