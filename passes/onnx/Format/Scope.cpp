//===- Scope.cpp - What names mean at a point in a model ------------------===//

#include "passes/onnx/Format/Scope.h"

using namespace mlir;

namespace mlird::onnx::importer {

NodeInstance::NodeInstance(const NodeProto &proto, const Scope &scope,
                           Location file)
    : proto(proto), loc(file) {
  StringRef ownName = proto.name;
  for (StringRef output : proto.outputs)
    if (ownName.empty())
      ownName = output;
  name = StringAttr::get(file.getContext(), ownName);
  loc = NameLoc::get(name, file);
  if (const NodeInstance *call = scope.getFrame().call) {
    name = StringAttr::get(file.getContext(),
                           call->name.getValue() + "/" + ownName);
    loc = CallSiteLoc::get(loc, call->loc);
  }
}

InFlightDiagnostic NodeInstance::emitError() const {
  InFlightDiagnostic error = mlir::emitError(loc);
  error << "node '" << name.getValue() << "' (";
  if (proto.domain != defaultDomain)
    error << proto.domain << ".";
  error << proto.opType << "): ";
  return error;
}

LogicalResult Scope::define(StringRef name, Value value) {
  return success(name.empty() || values.try_emplace(name, value).second);
}

std::optional<Value> Scope::lookup(StringRef name) const {
  for (const Scope *scope = this; scope; scope = scope->parent)
    if (auto found = scope->values.find(name); found != scope->values.end())
      return found->second;
  return std::nullopt;
}

std::optional<BoundAttributes>
Scope::bindAttributes(const NodeInstance &node) const {
  BoundAttributes attributes;
  for (const AttributeProto &attribute : node.proto.attributes) {
    BoundAttribute bound{&attribute, this};
    if (!attribute.reference.empty()) {
      if (!frame.function) {
        node.emitError() << "attribute '" << attribute.name << "' refers to '"
                         << attribute.reference << "' outside a function";
        return std::nullopt;
      }
      bound = frame.attributes.lookup(attribute.reference);
      if (!bound.proto)
        continue;
    }
    if (!attributes.try_emplace(attribute.name, bound).second) {
      node.emitError() << "attribute '" << attribute.name << "' is given twice";
      return std::nullopt;
    }
  }
  return attributes;
}

} // namespace mlird::onnx::importer
