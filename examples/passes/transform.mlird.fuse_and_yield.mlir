// mlird compile tile-and-fuse.mlir --transform transform.mlird.fuse_and_yield.mlir -p canonicalize
// This script is applied to the input of [`tile-and-fuse`](#tile-and-fuse).
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %last = transform.structured.match ops{["linalg.negf"]} in %root : (!op) -> !op
    %tiled, %loop = transform.mlird.fuse_and_yield %last [16] : (!op) -> (!op, !op)
    transform.yield
  }
}
