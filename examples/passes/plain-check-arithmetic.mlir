// mlird compile plain-check-arithmetic.mlir -p plain-check-arithmetic
llvm.func @shift(%x: i8, %n: i8) -> i8 {
  %0 = llvm.shl %x, %n : i8
  llvm.return %0 : i8
}
