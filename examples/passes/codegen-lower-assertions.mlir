// mlird compile codegen-lower-assertions.mlir -p codegen-lower-assertions
func.func @main(%ok: i1) {
  cf.assert %ok, "the sizes differ"
  return
}
