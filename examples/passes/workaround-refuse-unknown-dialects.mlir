// mlird-opt workaround-refuse-unknown-dialects.mlir --allow-unregistered-dialect --workaround-refuse-unknown-dialects  # fails
"acme.launch"() : () -> ()
