// Shows only if the highest bit is set.
func.func @saturate(%count: i32) -> i32 {
  %limit = arith.constant 255 : i32
  %isBelow = arith.cmpi ult, %count, %limit : i32
  %least = arith.select %isBelow, %count, %limit : i32
  return %least : i32
}
