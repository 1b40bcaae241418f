//===- Executor.h - The tf_executor dialect ---------------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_IR_EXECUTOR_H
#define MLIRD_PASSES_TF_IR_EXECUTOR_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

#include "passes/tf/IR/ExecutorDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "passes/tf/IR/ExecutorTypes.h.inc"

#define GET_OP_CLASSES
#include "passes/tf/IR/Executor.h.inc"

#endif // MLIRD_PASSES_TF_IR_EXECUTOR_H
