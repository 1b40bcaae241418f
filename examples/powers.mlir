// The module of docs/guides/check.md. It adds up the powers of 2 until one reaches a limit.
// MLIR 22's canonicalize{top-down=false} changes its result.

func.func @sum_of_powers(%limit: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %last:3 = scf.while (%power = %one, %sum = %zero) : (i32, i32) -> (i32, i32, i32) {
    %more = arith.cmpi slt, %power, %limit : i32
    %next = scf.if %more -> i32 {
      %twice = arith.muli %power, %two : i32
      scf.yield %twice : i32
    } else {
      scf.yield %zero : i32
    }
    scf.condition(%more) %next, %next, %sum : i32, i32, i32
  } do {
  ^bb0(%power: i32, %term: i32, %sum: i32):
    %new = arith.addi %sum, %term : i32
    scf.yield %power, %new : i32, i32
  }
  return %last#2 : i32
}

func.func private @unused(%x: i32) -> i32 {
  return %x : i32
}
