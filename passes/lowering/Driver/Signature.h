//===- Signature.h - A model's own words for its tensors --------*- C++ -*-===//

// Lowering leaves only signless types, so an entry point keeps the rest in
// attributes of its arguments and results:
//
//   %ids: tensor<?x4xi8> {mlird.name = "ids", mlird.dims = ["batch", ""],
//       mlird.unsigned, mlird.quantization =
//           {scales = array<f64: 0.5>, zero_points = array<i64: 128>}}

#ifndef MLIRD_PASSES_LOWERING_DRIVER_SIGNATURE_H
#define MLIRD_PASSES_LOWERING_DRIVER_SIGNATURE_H

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/JSON.h"

namespace mlird::lowering {

inline constexpr llvm::StringLiteral nameAttribute = "mlird.name";

/// A stored integer q stands for scale * (q - zeroPoint).
struct PortQuantization {
  llvm::SmallVector<double> scales;
  llvm::SmallVector<int64_t> zeroPoints;
  /// Set if each index along that axis has a scale of its own.
  std::optional<int64_t> axis;
};

/// An argument or a result of an entry point.
struct Port {
  /// Any bytes.
  std::string name;
  /// A tensor or a scalar, unless the module was written by hand.
  mlir::Type type;
  bool isUnsigned = false;
  /// Empty, or for each axis the name of its size, which may be empty. A
  /// static size has no name.
  llvm::SmallVector<std::string> dimNames;
  std::optional<PortQuantization> quantization;

  /// Empty for a scalar.
  llvm::ArrayRef<int64_t> getShape() const;
  /// As numpy names the stored element type, or else as MLIR does.
  std::string getElementName() const;
};

struct Signature {
  llvm::SmallVector<Port, 0> inputs, outputs;
};

/// Ports without a name are called arg0, arg1... and result0, result1... No two
/// inputs get the same name, and no two outputs. Malformed attributes are
/// ignored.
Signature getSignature(mlir::FunctionOpInterface function);

/// The steps of `getSignature`, for a function that is not lowered. Its
/// results are taken to have `resultTypes`. `addNames` gives the ports the
/// format's names, which yield to the attributes above.
Signature readSignature(mlir::FunctionOpInterface function,
                        mlir::TypeRange resultTypes,
                        llvm::function_ref<void(Signature &)> addNames);
void completeNames(Signature &signature);

/// A port without a name, with what `type` says of it.
Port readType(mlir::Type type);

/// The attributes from which `getSignature` reads all but the type of `port`.
mlir::NamedAttrList getPortAttributes(const Port &port);

/// {"name", "dtype", "shape"}, and "dims" and "quantization" if it has them. A
/// dynamic size is null, and so is a shape of unknown rank.
llvm::json::Object describePort(const Port &port);
llvm::json::Array describePorts(llvm::ArrayRef<Port> ports);

/// A model's name as JSON can hold it.
std::string toUtf8(llvm::StringRef text);

} // namespace mlird::lowering

#endif // MLIRD_PASSES_LOWERING_DRIVER_SIGNATURE_H
