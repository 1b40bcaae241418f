// mlird compile codegen-set-target.mlir -p 'codegen-set-target{target-cpu=haswell}'
module {}
