func.func @answer() -> i32 {
  %half = arith.constant 21 : i32
  %whole = "acme.twice"(%half) : (i32) -> i32
  return %whole : i32
}
