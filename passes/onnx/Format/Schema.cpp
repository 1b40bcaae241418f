//===- Schema.cpp - The field numbers of an ONNX file ---------------------===//

#include "passes/onnx/Format/Schema.h"

#include "passes/onnx/Format/Limits.h"
#include "passes/protobuf/Wire.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
using namespace mlird::protobuf;

namespace mlird::onnx::importer {
namespace {

/// Each `decode` takes one field of the message that is its second argument.
/// Fields that mean nothing to a compiler, and unknown ones, are skipped.
class Decoder {
public:
  explicit Decoder(StringRef file) : wire(file) {}

  std::optional<ModelProto> run(mlir::Location loc) {
    wire.readFile([&](const Field &field) { decode(field, model); });
    if (wire.getError().empty())
      return std::move(model);
    mlir::emitError(loc) << "the ONNX model " << wire.getError();
    return std::nullopt;
  }

private:
  template <typename Message>
  void read(const Field &field, Message &message) {
    wire.readMessage(field,
                     [&](const Field &inner) { decode(inner, message); });
  }
  template <typename Element>
  void read(const Field &field, std::vector<Element> &list) {
    read(field, list.emplace_back());
  }
  void read(const Field &field, StringRef &text) {
    text = wire.readBytes(field);
  }
  void read(const Field &field, int64_t &number) {
    number = wire.readInteger(field);
  }
  void read(const Field &field, std::vector<int64_t> &numbers) {
    wire.readIntegers(field, numbers);
  }

  void read(const Field &field, TensorProto &tensor) {
    read<TensorProto>(field, tensor);
    if (tensor.isExternal)
      model.externalUses.push_back(
          {tensor.name, tensor.location, tensor.checksum});
  }

  void read(const Field &field, GraphProto &graph) {
    llvm::SaveAndRestore nested(depth, depth + 1);
    if (depth > maxNesting)
      return wire.fail("nests graphs more than " + llvm::Twine(maxNesting) +
                       " deep");
    read<GraphProto>(field, graph);
  }

  void readDomain(const Field &field, StringRef &domain) {
    read(field, domain);
    if (domain.empty())
      domain = defaultDomain;
  }

  void readOpset(const Field &field, std::optional<int64_t> &opset) {
    StringRef domain = defaultDomain;
    int64_t version = 0;
    wire.readMessage(field, [&](const Field &inner) {
      if (inner.number == 1)
        readDomain(inner, domain);
      else if (inner.number == 2)
        read(inner, version);
    });
    // Of several imports of one domain, the highest counts.
    if (domain == defaultDomain)
      opset = std::max(opset.value_or(version), version);
  }

  void readExternalEntry(const Field &field, TensorProto &tensor) {
    StringRef key, value;
    wire.readMessage(field, [&](const Field &inner) {
      if (inner.number <= 2)
        read(inner, inner.number == 1 ? key : value);
    });
    if (key == "location")
      tensor.location = value;
    else if (key == "offset")
      tensor.offset = value;
    else if (key == "length")
      tensor.length = value;
    else if (key == "checksum")
      tensor.checksum = value;
  }

  void readPiece(const Field &field, WireType type, TensorProto &tensor) {
    tensor.pieces.push_back({static_cast<TensorProto::List>(field.number),
                             wire.readRepeated(field, type)});
  }

  void readFloats(const Field &field, std::vector<uint32_t> &bits) {
    StringRef bytes = wire.readRepeated(field, WireType::Fixed32);
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint32_t))
      bits.push_back(llvm::support::endian::read32le(bytes.data() + at));
  }

  void readTensorType(const Field &field, TypeProto &type) {
    type.kind = TypeProto::Kind::Tensor;
    wire.readMessage(field, [&](const Field &inner) {
      if (inner.number == 1)
        read(inner, type.dataType);
      else if (inner.number == 2)
        read(inner, type.shape);
    });
  }

  /// A message that is given twice is merged, as in all of protobuf.
  template <typename Message>
  void read(const Field &field, std::optional<Message> &message) {
    read(field, message ? *message : message.emplace());
  }
  template <typename Element>
  void readSingle(const Field &field, std::vector<Element> &list) {
    list.resize(1);
    read(field, list.front());
  }

  using Shape = std::vector<TypeProto::Dimension>;
  void read(const Field &field, Shape &shape) {
    wire.readMessage(field, [&](const Field &inner) {
      if (inner.number == 1)
        read(inner, shape.emplace_back());
    });
  }

  // clang-format off
  void decode(const Field &field, ModelProto &model) {
    switch (field.number) {
    case 1:  return read(field, model.irVersion);
    case 7:  return read(field, model.graph);
    case 8:  return readOpset(field, model.opset);
    case 25: return read(field, model.functions);
    }
  }

  void decode(const Field &field, FunctionProto &function) {
    switch (field.number) {
    case 1:  return read(field, function.name);
    case 4:  return read(field, function.inputs);
    case 5:  return read(field, function.outputs);
    case 7:  return read(field, function.nodes);
    case 9:  return readOpset(field, function.opset);
    case 10: return readDomain(field, function.domain);
    case 11: return read(field, function.defaults);
    case 13: return read(field, function.overload);
    }
  }

  void decode(const Field &field, GraphProto &graph) {
    switch (field.number) {
    case 1:  return read(field, graph.nodes);
    case 5:  return read(field, graph.initializers);
    case 11: return read(field, graph.inputs);
    case 12: return read(field, graph.outputs);
    case 15: return read(field, graph.sparseInitializers);
    }
  }

  void decode(const Field &field, NodeProto &node) {
    switch (field.number) {
    case 1: return read(field, node.inputs);
    case 2: return read(field, node.outputs);
    case 3: return read(field, node.name);
    case 4: return read(field, node.opType);
    case 5: return read(field, node.attributes);
    case 7: return readDomain(field, node.domain);
    case 8: return read(field, node.overload);
    }
  }

  void decode(const Field &field, AttributeProto &attribute) {
    switch (field.number) {
    case 1:  return read(field, attribute.name);
    case 2:  attribute.floatBits = {wire.readFixed32(field)}; return;
    case 3:  return readSingle(field, attribute.ints);
    case 4:  return readSingle(field, attribute.strings);
    case 5:  return readSingle(field, attribute.tensors);
    case 6:  return readSingle(field, attribute.graphs);
    case 7:  return readFloats(field, attribute.floatBits);
    case 8:  return read(field, attribute.ints);
    case 9:  return read(field, attribute.strings);
    case 10: return read(field, attribute.tensors);
    case 11: return read(field, attribute.graphs);
    case 14: return readSingle(field, attribute.types);
    case 15: return read(field, attribute.types);
    case 20: attribute.kind = AttributeProto::Kind(wire.readInteger(field));
             return;
    case 21: return read(field, attribute.reference);
    case 22: return readSingle(field, attribute.sparseTensors);
    case 23: return read(field, attribute.sparseTensors);
    }
  }

  void decode(const Field &field, TensorProto &tensor) {
    switch (field.number) {
    case 1:  return read(field, tensor.dims);
    case 2:  return read(field, tensor.dataType);
    case 3:  tensor.isSegment = true; return;
    case 4:  return readPiece(field, WireType::Fixed32, tensor);
    case 5:
    case 7:
    case 11: return readPiece(field, WireType::Varint, tensor);
    case 8:  return read(field, tensor.name);
    case 9:  return read(field, tensor.rawData);
    case 10: return readPiece(field, WireType::Fixed64, tensor);
    case 13: return readExternalEntry(field, tensor);
    case 14: tensor.isExternal = wire.readInteger(field) == 1; return;
    }
  }

  void decode(const Field &field, SparseTensorProto &tensor) {
    switch (field.number) {
    case 1: return read(field, tensor.values);
    case 2: return read(field, tensor.indices);
    case 3: return read(field, tensor.dims);
    }
  }

  void decode(const Field &field, ValueInfoProto &value) {
    switch (field.number) {
    case 1: return read(field, value.name);
    case 2: return read(field, value.type);
    }
  }

  void decode(const Field &field, TypeProto &type) {
    switch (field.number) {
    case 1: return readTensorType(field, type);
    case 4: type.kind = TypeProto::Kind::Sequence; return;
    case 5: type.kind = TypeProto::Kind::Map; return;
    case 7: type.kind = TypeProto::Kind::Opaque; return;
    case 8: type.kind = TypeProto::Kind::Sparse; return;
    case 9: type.kind = TypeProto::Kind::Optional; return;
    }
  }

  void decode(const Field &field, TypeProto::Dimension &dimension) {
    switch (field.number) {
    case 1: dimension = {.size = wire.readInteger(field)}; return;
    case 2: dimension = {.symbol = wire.readBytes(field)}; return;
    }
  }
  // clang-format on

  WireReader wire;
  ModelProto model;
  unsigned depth = 0;
};

} // namespace

std::optional<ModelProto> decodeModel(StringRef file, mlir::Location loc) {
  return Decoder(file).run(loc);
}

} // namespace mlird::onnx::importer
