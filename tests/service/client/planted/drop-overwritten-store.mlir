// Shows only if the two indices are valid and differ.
func.func @swap(%x: memref<?xi32>, %i: index, %j: index) {
  %a = memref.load %x[%i] : memref<?xi32>
  %b = memref.load %x[%j] : memref<?xi32>
  memref.store %b, %x[%i] : memref<?xi32>
  memref.store %a, %x[%j] : memref<?xi32>
  return
}
