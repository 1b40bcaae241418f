# The flags with which every fuzzer is compiled and linked.
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function
  -fno-sanitize-recover=all)

add_subdirectory(onnx)
add_subdirectory(stablehlo)
add_subdirectory(tf)
add_subdirectory(tflite)
