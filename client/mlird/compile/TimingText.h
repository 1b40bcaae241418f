//===- TimingText.h - What --timing prints ----------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_TIMINGTEXT_H
#define MLIRD_CLIENT_MLIRD_COMPILE_TIMINGTEXT_H

#include "mlird/v1/compile.pb.h"

namespace mlird::client {

/// Gives a table, or nothing if no server answered.
std::string formatTiming(const std::string &file,
                         const v1::CompileResult &result, double transferMs);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_TIMINGTEXT_H
