//===- Schema.h - The parts of an ONNX file that we read --------*- C++ -*-===//

#ifndef MLIRD_PASSES_ONNX_FORMAT_SCHEMA_H
#define MLIRD_PASSES_ONNX_FORMAT_SCHEMA_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

// Every StringRef here points into the file.
namespace mlird::onnx::importer {

/// The default domain, which files also spell as the empty string.
inline constexpr llvm::StringLiteral defaultDomain = "ai.onnx";

struct TensorProto {
  /// The fields that hold numbers in protobuf's encoding, by field number.
  enum class List { Float = 4, Int32 = 5, Int64 = 7, Double = 10, Uint64 = 11 };
  struct Piece {
    List list;
    llvm::StringRef bytes;
  };

  llvm::StringRef name;
  int64_t dataType = 0;
  std::vector<int64_t> dims;
  llvm::StringRef rawData;
  std::vector<Piece> pieces;
  bool isSegment = false;
  bool isExternal = false;
  llvm::StringRef location, offset, length, checksum;
};

struct SparseTensorProto {
  TensorProto values, indices;
  std::vector<int64_t> dims;
};

struct TypeProto {
  enum class Kind { Absent, Tensor, Sequence, Map, Optional, Sparse, Opaque };
  struct Dimension {
    /// Negative if unknown.
    int64_t size = -1;
    llvm::StringRef symbol;
  };

  Kind kind = Kind::Absent;
  int64_t dataType = 0;
  std::optional<std::vector<Dimension>> shape;
};

struct ValueInfoProto {
  llvm::StringRef name;
  TypeProto type;
};

struct GraphProto;

/// A single value is held as a list of one.
struct AttributeProto {
  enum class Kind : int64_t {
    Absent = 0,
    Float = 1,
    Int = 2,
    String = 3,
    Tensor = 4,
    Graph = 5,
    Floats = 6,
    Ints = 7,
    Strings = 8,
    Tensors = 9,
    Graphs = 10,
    SparseTensor = 11,
    SparseTensors = 12,
    Type = 13,
    Types = 14,
  };

  llvm::StringRef name;
  /// The attribute of the enclosing function that gives the value.
  llvm::StringRef reference;
  Kind kind = Kind::Absent;
  std::vector<uint32_t> floatBits;
  std::vector<int64_t> ints;
  std::vector<llvm::StringRef> strings;
  std::vector<TensorProto> tensors;
  std::vector<SparseTensorProto> sparseTensors;
  std::vector<TypeProto> types;
  std::vector<GraphProto> graphs;
};

struct NodeProto {
  llvm::StringRef name, opType, domain = defaultDomain, overload;
  std::vector<llvm::StringRef> inputs, outputs;
  std::vector<AttributeProto> attributes;
};

struct GraphProto {
  std::vector<NodeProto> nodes;
  std::vector<TensorProto> initializers;
  std::vector<SparseTensorProto> sparseInitializers;
  std::vector<ValueInfoProto> inputs, outputs;
};

struct FunctionProto {
  llvm::StringRef name, domain = defaultDomain, overload;
  /// The version of the default domain.
  std::optional<int64_t> opset;
  std::vector<llvm::StringRef> inputs, outputs;
  std::vector<AttributeProto> defaults;
  std::vector<NodeProto> nodes;
};

/// A tensor's mention of a file.
struct ExternalUse {
  llvm::StringRef tensor, location;
  /// The SHA-1 digest of the whole file, if the model gives one.
  llvm::StringRef checksum;
};

struct ModelProto {
  int64_t irVersion = 0;
  /// The version of the default domain.
  std::optional<int64_t> opset;
  std::optional<GraphProto> graph;
  std::vector<FunctionProto> functions;
  /// From the whole model: subgraphs, attributes and functions too.
  std::vector<ExternalUse> externalUses;
};

/// Reports a truncated or damaged file at `loc`.
std::optional<ModelProto> decodeModel(llvm::StringRef file, mlir::Location loc);

} // namespace mlird::onnx::importer

#endif // MLIRD_PASSES_ONNX_FORMAT_SCHEMA_H
