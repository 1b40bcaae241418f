//===- NativeTarget.h - What --target-cpu native stands for -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_ARGUMENTS_NATIVETARGET_H
#define MLIRD_CLIENT_MLIRD_ARGUMENTS_NATIVETARGET_H

#include "mlird/v1/compile.pb.h"

namespace mlird::client {

/// Names this machine's CPU and features in `options`, and its triple unless
/// they name one. The server's own CPU never comes into it.
void setNativeTarget(v1::CompileOptions &options);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_ARGUMENTS_NATIVETARGET_H
