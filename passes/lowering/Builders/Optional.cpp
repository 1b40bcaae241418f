//===- Optional.cpp - Values that may be absent ---------------------------===//

#include "passes/lowering/Builders/Optional.h"

using namespace mlir;

namespace mlird::lowering {

Optional Optional::open(Emitter &b, const Tensor &x) {
  auto makeFlag = [&](bool isSet) {
    return fromElements(b, {}, b.getI1Type(), Scalar(isSet));
  };
  if (getBundleKind(x) != Bundle::Kind::Optional)
    return {makeFlag(true), x};
  Tensors parts = Bundle::open(b, x).parts;
  return parts.empty() ? Optional{makeFlag(false), Tensor()}
                       : Optional{parts[0], parts[1]};
}

Tensor Optional::makeAbsent(Emitter &b) {
  return Bundle{Bundle::Kind::Optional, {}}.close(b);
}

Tensor Optional::close(Emitter &b) const {
  if (!value)
    return makeAbsent(b);
  return Bundle{Bundle::Kind::Optional, {isPresent, value}}.close(b);
}

} // namespace mlird::lowering
