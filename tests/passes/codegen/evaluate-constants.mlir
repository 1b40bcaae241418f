// RUN: mlird compile %s -p codegen-evaluate-constants --elide-constants | FileCheck %s

!t = tensor<2xi32>
#each = affine_map<(i) -> (i)>

// CHECK-LABEL: @in_a_loop
// CHECK-NEXT: scf.for
// CHECK-NEXT: %[[SUM:.*]] = arith.constant dense<[2, 4]>
// CHECK-NEXT: linalg.add ins(%{{.*}}, %[[SUM]] :
func.func @in_a_loop(%x: !t, %n: index) -> !t {
  %c = arith.constant dense<[1, 2]> : !t
  %r = scf.for %i = %n to %n step %n iter_args(%y = %x) -> !t {
    %sum = linalg.add ins(%c, %c : !t, !t) outs(%y : !t) -> !t
    %next = linalg.add ins(%y, %sum : !t, !t) outs(%y : !t) -> !t
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: @scalars_and_pads
// CHECK-NEXT: arith.constant 6 : i32
// CHECK-NEXT: arith.constant dense<[7, 6, 3, 7, 7]>
// CHECK-NEXT: return
func.func @scalars_and_pads() -> (i32, tensor<5xi32>) {
  %c = arith.constant dense<[2, 3]> : !t
  %one = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %three = tensor.extract %c[%one] : !t
  %six = arith.addi %three, %three : i32
  %pair = tensor.from_elements %six, %three : !t
  %padded = tensor.pad %pair low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %seven : i32
  } : !t to tensor<5xi32>
  return %six, %padded : i32, tensor<5xi32>
}

// A reshape shares the blob, which the other user keeps alive.
// CHECK-LABEL: @shared_blob
// CHECK-NEXT: dense_resource<blob> : tensor<2x1xi32>
// CHECK-NEXT: arith.constant 2 : i32
// CHECK-NEXT: return
func.func @shared_blob() -> (tensor<2x1xi32>, i32) {
  %c = arith.constant dense_resource<blob> : !t
  %0 = tensor.expand_shape %c [[0, 1]] output_shape [2, 1] : !t into tensor<2x1xi32>
  %again = arith.constant dense_resource<blob> : !t
  %one = arith.constant 1 : index
  %1 = tensor.extract %again[%one] : !t
  return %0, %1 : tensor<2x1xi32>, i32
}

// CHECK-LABEL: @broadcast_stays
// CHECK-NEXT: %[[SQUARES:.*]] = arith.constant dense<[4, 9]>
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.broadcast ins(%[[SQUARES]] : {{.*}} dimensions = [0]
// CHECK-NEXT: return
!wide = tensor<1000000000x2xi32>
func.func @broadcast_stays() -> !wide {
  %c = arith.constant dense<[2, 3]> : !t
  %e = tensor.empty() : !wide
  %0 = linalg.broadcast ins(%c : !t) outs(%e : !wide) dimensions = [0]
  %1 = linalg.mul ins(%0, %0 : !wide, !wide) outs(%e : !wide) -> !wide
  return %1 : !wide
}

// CHECK-LABEL: @splat_stays
// CHECK-NEXT: %[[NINE:.*]] = arith.constant 9 : i32
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.fill ins(%[[NINE]] :
// CHECK-NEXT: return
func.func @splat_stays() -> !wide {
  %c = arith.constant 3 : i32
  %e = tensor.empty() : !wide
  %0 = linalg.fill ins(%c : i32) outs(%e : !wide) -> !wide
  %1 = linalg.mul ins(%0, %0 : !wide, !wide) outs(%e : !wide) -> !wide
  return %1 : !wide
}

// A large pattern is stored only if its elements are costly, and within the bound on growth.
// CHECK-LABEL: @patterns
// CHECK-NEXT: tensor.generate
// CHECK: arith.constant dense_resource<constant_{{.*}}> : tensor<100000xf32>
// CHECK-NEXT: tensor.generate
func.func @patterns() -> (tensor<100000xindex>, tensor<100000xf32>, tensor<3300000xf32>) {
  %cheap = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<100000xindex>
  %costly = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    %y = math.sin %x : f32
    tensor.yield %y : f32
  } : tensor<100000xf32>
  %large = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    %y = math.sin %x : f32
    tensor.yield %y : f32
  } : tensor<3300000xf32>
  return %cheap, %costly, %large : tensor<100000xindex>, tensor<100000xf32>, tensor<3300000xf32>
}

// The first would take too long, and the second would lose accuracy.
// CHECK-LABEL: @long_sums
// CHECK: linalg.reduce {{.*}}xi32>)
// CHECK: linalg.reduce {{.*}}xf32>)
func.func @long_sums() -> (!t, tensor<f32>) {
  %ones = arith.constant dense<1> : !wide
  %start = arith.constant dense<[1, 2]> : !t
  %0 = linalg.reduce { arith.addi } ins(%ones : !wide) outs(%start : !t) dimensions = [0]
  %tenths = arith.constant dense<0.1> : tensor<129xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %1 = linalg.reduce { arith.addf } ins(%tenths : tensor<129xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  return %0, %1 : !t, tensor<f32>
}

// CHECK-LABEL: @undefined
// CHECK: arith.divsi
// CHECK: arith.remsi
// CHECK: arith.shli
// CHECK: arith.subi
// CHECK: tensor.extract
// CHECK: arith.fptosi
// CHECK: arith.divf
// CHECK: math.exp
// CHECK: cf.assert
// CHECK: linalg.add
func.func @undefined() -> (i32, i32, i32, i32, i32, i8, f32, f64, !t, !t) {
  %c = arith.constant dense<[0, 1]> : !t
  %zero = arith.constant 0 : i32
  %minus = arith.constant -1 : i32
  %least = arith.constant -2147483648 : i32
  %two = arith.constant 2 : index
  %real = arith.constant 128.0 : f32
  %nought = arith.constant 0.0 : f32
  %double = arith.constant 1.0 : f64
  %0 = arith.divsi %minus, %zero : i32
  %1 = arith.remsi %least, %minus : i32
  %2 = arith.shli %zero, %minus : i32
  %3 = arith.subi %zero, %least overflow<nsw> : i32
  %4 = tensor.extract %c[%two] : !t
  %5 = arith.fptosi %real : f32 to i8
  %6 = arith.divf %nought, %nought : f32
  %7 = math.exp %double : f64
  %8 = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%c : !t) {
  ^bb0(%x: i32):
    %holds = arith.cmpi eq, %x, %zero : i32
    cf.assert %holds, "not zero"
    linalg.yield %x : i32
  } -> !t
  %elided = arith.constant dense_resource<__elided__> : !t
  %9 = linalg.add ins(%elided, %c : !t, !t) outs(%c : !t) -> !t
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i32, i32, i32, i32, i32, i8, f32, f64, !t, !t
}

{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
