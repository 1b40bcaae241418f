mlird_add_pass_library(mlird_stablehlo_ir
  Advice.cpp Attributes.cpp Checks.cpp Dialect.cpp DimensionNumbers.cpp
  Syntax.cpp)

# Generates <name>.h.inc and <name>.cpp.inc from <source>.td.
function(mlird_stablehlo_generate source name kind)
  mlird_tablegen(mlird_stablehlo_ir ${source}.td ${name}.h.inc -gen-${kind}-decls)
  mlird_tablegen(mlird_stablehlo_ir ${source}.td ${name}.cpp.inc -gen-${kind}-defs)
endfunction()

mlird_stablehlo_generate(Dialect Attributes attrdef)
mlird_stablehlo_generate(Dialect Dialect dialect)
mlird_stablehlo_generate(Dialect Enums enum)
mlird_stablehlo_generate(Dialect Types typedef)
mlird_stablehlo_generate(Chlo ChloDialect dialect)
mlird_stablehlo_generate(Sdy SdyDialect dialect)
foreach(family
    Chlo ControlOps ElementwiseOps NumericOps RegionOps Sdy ShapeOps)
  mlird_stablehlo_generate(${family} ${family} op)
  target_sources(mlird_stablehlo_ir PRIVATE ${family}.cpp)
endforeach()

target_link_libraries(mlird_passes PUBLIC mlird_stablehlo_ir)
