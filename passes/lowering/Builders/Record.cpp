//===- Record.cpp - Values with numbered fields ---------------------------===//

#include "passes/lowering/Builders/Record.h"

namespace mlird::lowering {

Record Record::open(Emitter &b, const Tensor &x) {
  Record record;
  if (!x || !b.require(isRecord(x), "expected a list or an optional"))
    return record;
  Bundle bundle = Bundle::open(b, x);
  for (auto [key, field] : llvm::zip_equal(bundle.numbers, bundle.parts))
    record.fields[key] = field;
  return record;
}

Tensor Record::close(Emitter &b) const {
  Bundle bundle = {Bundle::Kind::Record, {}};
  for (const auto &[key, field] : fields) {
    bundle.numbers.push_back(key);
    bundle.parts.push_back(field);
  }
  return bundle.close(b);
}

} // namespace mlird::lowering
