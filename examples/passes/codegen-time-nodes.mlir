// mlird compile codegen-time-nodes.mlir -p codegen-time-nodes
module attributes {mlird.time_nodes} {
  func.func @main(%x: memref<64xf32>, %y: memref<64xf32>) {
    linalg.exp ins(%x : memref<64xf32>) outs(%y : memref<64xf32>) loc("activation")
    return
  }
}
