// mlird compile codegen-flatten-constants.mlir -p codegen-flatten-constants
llvm.mlir.global private constant @weights(dense<[1, 2]> : tensor<2xi16>) : !llvm.array<2 x i16>
