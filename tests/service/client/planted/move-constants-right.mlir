// Shows only below -2, where the difference is chosen.
func.func @reflect(%x: tensor<4xf32>) -> tensor<4xf32> {
  %edge = arith.constant dense<-2.0> : tensor<4xf32>
  %twice = arith.constant dense<-4.0> : tensor<4xf32>
  %mirrored = arith.subf %twice, %x : tensor<4xf32>
  %isBelow = arith.cmpf olt, %x, %edge : tensor<4xf32>
  %y = arith.select %isBelow, %mirrored, %x : tensor<4xi1>, tensor<4xf32>
  return %y : tensor<4xf32>
}
