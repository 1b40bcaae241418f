// mlird compile tile-to-forall.mlir --transform transform.mlird.tile_using_forall.mlir -p canonicalize
// This script is applied to the input of [`tile-to-forall`](#tile-to-forall).
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %tiled, %forall = transform.mlird.tile_using_forall %exp [8]
        mapping = [#gpu.block<x>] : (!op) -> (!op, !op)
    transform.yield
  }
}
