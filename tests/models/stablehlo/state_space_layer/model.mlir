module @jit_model attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<11x4xf32>) -> (tensor<11x4xf32> {jax.result_info = "result"}) {
    %cst = stablehlo.constant dense<[(0.684633076,-0.254253268), (0.658236504,-0.202421874), (0.616193533,-0.739438891), (0.239463717,-6.161130e-01), (0.637432515,0.491154552), (0.660899579,-0.225845665)]> : tensor<6xcomplex<f32>>
    %cst_0 = stablehlo.constant dense<[[(-0.202276543,-0.288529217), (0.251682907,0.832332909), (0.156351224,0.171544343), (-0.860432684,-0.155485868), (0.876654326,-0.0337357968), (0.48297298,-0.173208237)], [(-0.618819952,-0.0163231064), (1.11887133,-0.0521579944), (0.0820255354,0.184565574), (0.227463454,-0.699945569), (-0.255003452,0.818818688), (-0.0154121006,1.15613401)], [(-0.61689353,0.0317081213), (-0.397027522,-0.39922151), (1.86363471,1.4223398), (-0.191333696,-0.110784642), (0.845043778,-0.182370752), (0.482957155,-0.975320875)], [(-0.631828486,0.160125658), (0.126011476,-0.645212233), (0.275269419,0.530027688), (-3.802450e-01,0.10643284), (-0.0323052518,0.419723481), (0.059832111,0.343135715)]]> : tensor<4x6xcomplex<f32>>
    %cst_1 = stablehlo.constant dense<[[(0.148870751,-0.316715181), (-0.51109308,-0.229421958), (0.21345076,-0.145906806), (0.0399012901,-0.83704567)], [(0.492194444,0.813394844), (-0.143204302,0.732846915), (-0.167427108,0.705432057), (0.60900569,0.304441273)], [(-0.0434100851,0.0782866254), (0.0136723295,-0.689280986), (-0.160614207,0.177671865), (0.14239569,0.207403407)], [(-0.0574213639,0.0641051903), (0.726709842,-0.0345035382), (-0.491569549,0.172658846), (0.80277872,-0.0493772812)], [(0.54640156,0.191432104), (-0.112136766,-0.535191476), (0.21032691,-0.0927958711), (0.393064499,-4.215060e-01)], [(0.106638446,0.274055809), (0.217666835,-0.807756245), (0.415953785,-0.142573342), (0.119874254,0.559104741)]]> : tensor<6x4xcomplex<f32>>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [1] : (tensor<6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %1 = stablehlo.reshape %0 : (tensor<1x6xcomplex<f32>>) -> tensor<1x1x1x6xcomplex<f32>>
    %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1, 2, 3] : (tensor<1x1x1x6xcomplex<f32>>) -> tensor<11x1x1x6xcomplex<f32>>
    %3 = stablehlo.reshape %2 : (tensor<11x1x1x6xcomplex<f32>>) -> tensor<11x6xcomplex<f32>>
    %4 = stablehlo.convert %arg0 : (tensor<11x4xf32>) -> tensor<11x4xcomplex<f32>>
    %5 = stablehlo.convert %cst_0 : tensor<4x6xcomplex<f32>>
    %6 = stablehlo.dot_general %4, %5, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<11x4xcomplex<f32>>, tensor<4x6xcomplex<f32>>) -> tensor<11x6xcomplex<f32>>
    %7 = stablehlo.slice %3 [0:10:2, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<5x6xcomplex<f32>>
    %8 = stablehlo.slice %6 [0:10:2, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<5x6xcomplex<f32>>
    %9 = stablehlo.slice %3 [1:11:2, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<5x6xcomplex<f32>>
    %10 = stablehlo.slice %6 [1:11:2, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<5x6xcomplex<f32>>
    %11 = stablehlo.multiply %7, %9 : tensor<5x6xcomplex<f32>>
    %12 = stablehlo.multiply %9, %8 : tensor<5x6xcomplex<f32>>
    %13 = stablehlo.add %12, %10 : tensor<5x6xcomplex<f32>>
    %14 = stablehlo.slice %11 [0:4:2, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<2x6xcomplex<f32>>
    %15 = stablehlo.slice %13 [0:4:2, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<2x6xcomplex<f32>>
    %16 = stablehlo.slice %11 [1:5:2, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<2x6xcomplex<f32>>
    %17 = stablehlo.slice %13 [1:5:2, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<2x6xcomplex<f32>>
    %18 = stablehlo.multiply %14, %16 : tensor<2x6xcomplex<f32>>
    %19 = stablehlo.multiply %16, %15 : tensor<2x6xcomplex<f32>>
    %20 = stablehlo.add %19, %17 : tensor<2x6xcomplex<f32>>
    %21 = stablehlo.slice %20 [0:1:2, 0:6] : (tensor<2x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %22 = stablehlo.slice %18 [1:2:2, 0:6] : (tensor<2x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %23 = stablehlo.slice %20 [1:2:2, 0:6] : (tensor<2x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %24 = stablehlo.multiply %22, %21 : tensor<1x6xcomplex<f32>>
    %25 = stablehlo.add %24, %23 : tensor<1x6xcomplex<f32>>
    %26 = stablehlo.slice %25 [0:0, 0:6] : (tensor<1x6xcomplex<f32>>) -> tensor<0x6xcomplex<f32>>
    %27 = stablehlo.slice %18 [2:2:2, 0:6] : (tensor<2x6xcomplex<f32>>) -> tensor<0x6xcomplex<f32>>
    %28 = stablehlo.slice %20 [2:2:2, 0:6] : (tensor<2x6xcomplex<f32>>) -> tensor<0x6xcomplex<f32>>
    %29 = stablehlo.multiply %27, %26 : tensor<0x6xcomplex<f32>>
    %30 = stablehlo.add %29, %28 : tensor<0x6xcomplex<f32>>
    %31 = stablehlo.slice %20 [0:1, 0:6] : (tensor<2x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %32 = stablehlo.concatenate %31, %30, dim = 0 : (tensor<1x6xcomplex<f32>>, tensor<0x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %cst_2 = stablehlo.constant dense<(0.000000e+00,0.000000e+00)> : tensor<complex<f32>>
    %33 = stablehlo.pad %32, %cst_2, low = [0, 0], high = [1, 0], interior = [1, 0] : (tensor<1x6xcomplex<f32>>, tensor<complex<f32>>) -> tensor<2x6xcomplex<f32>>
    %cst_3 = stablehlo.constant dense<(0.000000e+00,0.000000e+00)> : tensor<complex<f32>>
    %34 = stablehlo.pad %25, %cst_3, low = [1, 0], high = [0, 0], interior = [1, 0] : (tensor<1x6xcomplex<f32>>, tensor<complex<f32>>) -> tensor<2x6xcomplex<f32>>
    %35 = stablehlo.add %33, %34 : tensor<2x6xcomplex<f32>>
    %36 = stablehlo.slice %11 [2:5:2, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<2x6xcomplex<f32>>
    %37 = stablehlo.slice %13 [2:5:2, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<2x6xcomplex<f32>>
    %38 = stablehlo.multiply %36, %35 : tensor<2x6xcomplex<f32>>
    %39 = stablehlo.add %38, %37 : tensor<2x6xcomplex<f32>>
    %40 = stablehlo.slice %13 [0:1, 0:6] : (tensor<5x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %41 = stablehlo.concatenate %40, %39, dim = 0 : (tensor<1x6xcomplex<f32>>, tensor<2x6xcomplex<f32>>) -> tensor<3x6xcomplex<f32>>
    %cst_4 = stablehlo.constant dense<(0.000000e+00,0.000000e+00)> : tensor<complex<f32>>
    %42 = stablehlo.pad %41, %cst_4, low = [0, 0], high = [0, 0], interior = [1, 0] : (tensor<3x6xcomplex<f32>>, tensor<complex<f32>>) -> tensor<5x6xcomplex<f32>>
    %cst_5 = stablehlo.constant dense<(0.000000e+00,0.000000e+00)> : tensor<complex<f32>>
    %43 = stablehlo.pad %35, %cst_5, low = [1, 0], high = [1, 0], interior = [1, 0] : (tensor<2x6xcomplex<f32>>, tensor<complex<f32>>) -> tensor<5x6xcomplex<f32>>
    %44 = stablehlo.add %42, %43 : tensor<5x6xcomplex<f32>>
    %45 = stablehlo.slice %3 [2:11:2, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<5x6xcomplex<f32>>
    %46 = stablehlo.slice %6 [2:11:2, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<5x6xcomplex<f32>>
    %47 = stablehlo.multiply %45, %44 : tensor<5x6xcomplex<f32>>
    %48 = stablehlo.add %47, %46 : tensor<5x6xcomplex<f32>>
    %49 = stablehlo.slice %6 [0:1, 0:6] : (tensor<11x6xcomplex<f32>>) -> tensor<1x6xcomplex<f32>>
    %50 = stablehlo.concatenate %49, %48, dim = 0 : (tensor<1x6xcomplex<f32>>, tensor<5x6xcomplex<f32>>) -> tensor<6x6xcomplex<f32>>
    %cst_6 = stablehlo.constant dense<(0.000000e+00,0.000000e+00)> : tensor<complex<f32>>
    %51 = stablehlo.pad %50, %cst_6, low = [0, 0], high = [0, 0], interior = [1, 0] : (tensor<6x6xcomplex<f32>>, tensor<complex<f32>>) -> tensor<11x6xcomplex<f32>>
    %cst_7 = stablehlo.constant dense<(0.000000e+00,0.000000e+00)> : tensor<complex<f32>>
    %52 = stablehlo.pad %44, %cst_7, low = [1, 0], high = [1, 0], interior = [1, 0] : (tensor<5x6xcomplex<f32>>, tensor<complex<f32>>) -> tensor<11x6xcomplex<f32>>
    %53 = stablehlo.add %51, %52 : tensor<11x6xcomplex<f32>>
    %54 = stablehlo.dot_general %53, %cst_1, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<11x6xcomplex<f32>>, tensor<6x4xcomplex<f32>>) -> tensor<11x4xcomplex<f32>>
    %55 = stablehlo.real %54 : (tensor<11x4xcomplex<f32>>) -> tensor<11x4xf32>
    %56 = stablehlo.add %55, %arg0 : tensor<11x4xf32>
    return %56 : tensor<11x4xf32>
  }
}
