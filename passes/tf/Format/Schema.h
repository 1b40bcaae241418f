//===- Schema.h - The messages of saved_model.pb ----------------*- C++ -*-===//
//
// They hold only what a compiler needs, and point into the file.
//
//===----------------------------------------------------------------------===//

#ifndef MLIRD_PASSES_TF_FORMAT_SCHEMA_H
#define MLIRD_PASSES_TF_FORMAT_SCHEMA_H

#include "passes/protobuf/Messages.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace mlird::tf::importer {

using protobuf::at;
using protobuf::Field;
using protobuf::WireReader;

/// The values of TensorFlow's DataType that the importer looks for.
enum DataType : int64_t {
  Unknown = 0,
  String = 7,
  Resource = 20,
  Variant = 21
};

struct Shape {
  bool isRanked = true;
  /// An unknown size is ShapedType::kDynamic.
  llvm::SmallVector<int64_t, 4> sizes;
};

struct TensorProto {
  int64_t type = Unknown;
  Shape shape;
  llvm::StringRef content;
  /// Without content, the fields that list the first elements.
  std::vector<Field> lists;
};

struct AttrValue {
  /// The numbers are those of the fields. An empty list has no kind.
  enum Kind {
    None = 0,
    Text = 2,
    Integer = 3,
    Float = 4,
    Bool = 5,
    Type = 6,
    Shapes = 7,
    Tensor = 8,
    Placeholder = 9,
    Function = 10
  };

  Kind kind = None;
  bool isList = false;
  /// Integers, bools, types, or the bits of floats.
  std::vector<int64_t> numbers;
  /// Strings, or the names of functions.
  std::vector<llvm::StringRef> texts;
  std::vector<Shape> shapes;
  std::vector<TensorProto> tensors;
};

using Attributes = std::map<llvm::StringRef, AttrValue>;

/// Null unless the attribute is there, and of that kind.
const AttrValue *findAttribute(const Attributes &attributes,
                               llvm::StringRef name, AttrValue::Kind kind);

struct NodeDef {
  /// Empty if there is no such attribute.
  llvm::StringRef getText(llvm::StringRef attribute) const;

  llvm::StringRef name, op;
  std::vector<llvm::StringRef> inputs;
  Attributes attributes;
};

/// The nodes of a graph or a function.
struct NodeList {
  /// Null if there is none.
  const NodeDef *find(llvm::StringRef name) const;

  std::vector<NodeDef> nodes;
  llvm::DenseMap<llvm::StringRef, size_t> positions;
};

/// An input or output: one tensor, or as many as an attribute says.
struct ArgDef {
  llvm::StringRef name;
  int64_t type = Unknown;
  llvm::StringRef typeAttribute, countAttribute, typeListAttribute;
};

struct OpDef {
  llvm::StringRef name;
  std::vector<ArgDef> inputs, outputs;
  Attributes defaults;
  /// Otherwise the model defines it.
  bool isFromTable = false;
};

struct FunctionDef {
  OpDef signature;
  NodeList body;
  std::map<int64_t, Attributes> argumentAttributes;
  /// The tensor for each output, and the other nodes that must run.
  std::map<llvm::StringRef, llvm::StringRef> results, controlResults;
};

struct TensorInfo {
  /// Empty for a sparse or composite tensor.
  llvm::StringRef name;
  int64_t type = Unknown;
  std::optional<Shape> shape;
};

struct SignatureDef {
  std::map<llvm::StringRef, TensorInfo> inputs, outputs;
};

struct MetaGraph {
  std::vector<llvm::StringRef> tags;
  NodeList graph;
  /// The version of TensorFlow's graphs that wrote it, and the oldest reader.
  int64_t producer = 0, minConsumer = 0;
  /// Most are never needed, so they stay encoded.
  std::map<llvm::StringRef, Field> functions, opDefs;
  std::map<llvm::StringRef, SignatureDef> signatures;
  /// The nodes that load the checkpoint, and that run after it. May be empty.
  llvm::StringRef restoreOp, initOp;
  /// Whether TensorFlow 2 saved it from a Python object.
  bool hasObjects = false;
};

void decode(WireReader &wire, const Field &field, Shape &shape);
void decode(WireReader &wire, const Field &field, OpDef &op);
void decode(WireReader &wire, const Field &field, FunctionDef &function);
void decode(WireReader &wire, const Field &field, MetaGraph &meta);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_SCHEMA_H
