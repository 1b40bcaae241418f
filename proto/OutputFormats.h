//===- OutputFormats.h - The forms that a result can take -------*- C++ -*-===//

#ifndef MLIRD_PROTO_OUTPUTFORMATS_H
#define MLIRD_PROTO_OUTPUTFORMATS_H

#include "mlird/v1/compile.pb.h"

#include <algorithm>

namespace mlird {

struct OutputFormatInfo {
  v1::OutputFormat format;
  /// As `--emit` takes it.
  const char *name;
  const char *extension;
  bool isText;
  /// Whether it depends on a target and a symbol prefix.
  bool isNative = false;
};

inline constexpr OutputFormatInfo outputFormats[] = {
    {v1::OUTPUT_FORMAT_MLIR, "mlir", ".mlir", true},
    {v1::OUTPUT_FORMAT_BYTECODE, "bytecode", ".mlirbc", false},
    {v1::OUTPUT_FORMAT_TFLITE, "tflite", ".tflite", false},
    {v1::OUTPUT_FORMAT_LLVM, "llvm", ".ll", true, true},
    {v1::OUTPUT_FORMAT_OBJECT, "obj", ".o", false, true},
    {v1::OUTPUT_FORMAT_HEADER, "header", ".h", true, true},
    {v1::OUTPUT_FORMAT_SHARED, "shared", ".so", false, true},
    {v1::OUTPUT_FORMAT_SUMMARY, "summary", ".summary.json", true},
};

/// A format of a later release has no name here.
inline OutputFormatInfo describe(v1::OutputFormat format) {
  const OutputFormatInfo *found =
      std::ranges::find(outputFormats, format, &OutputFormatInfo::format);
  return found != std::end(outputFormats)
             ? *found
             : OutputFormatInfo{format, "unknown", "", false};
}

} // namespace mlird

#endif // MLIRD_PROTO_OUTPUTFORMATS_H
