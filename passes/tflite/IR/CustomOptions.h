//===- CustomOptions.h - The options of custom ops --------------*- C++ -*-===//

#ifndef MLIRD_PASSES_TFLITE_IR_CUSTOMOPTIONS_H
#define MLIRD_PASSES_TFLITE_IR_CUSTOMOPTIONS_H

#include "mlir/IR/Attributes.h"
#include "llvm/ADT/StringMap.h"

namespace mlird::tflite {

/// The options of a custom op are bytes: `#tfl<const_bytes : "0x...">`.
mlir::Attribute getCustomOptions(llvm::StringRef bytes,
                                 mlir::MLIRContext *context);
std::optional<std::string> getCustomBytes(mlir::Attribute options);

/// The entries of a FlexBuffers map. Those that are neither numbers nor bools
/// are NaN. Nothing if `bytes` are not such a map.
std::optional<llvm::StringMap<double>> readNumbers(llvm::StringRef bytes);

} // namespace mlird::tflite

#endif // MLIRD_PASSES_TFLITE_IR_CUSTOMOPTIONS_H
