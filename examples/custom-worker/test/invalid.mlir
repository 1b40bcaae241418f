// RUN: acme-opt %s --verify-diagnostics

func.func @widen(%half: i32) -> i64 {
  // expected-error @below {{requires the same type for all operands and results}}
  %whole = "acme.twice"(%half) : (i32) -> i64
  return %whole : i64
}
