//===- Variable.cpp - Loads and stores through a handle -------------------===//

#include "passes/tf/Transforms/Variable.h"

#include "passes/tf/IR/Ops.h"

using namespace mlir;
using ml_program::GlobalOp;

namespace mlird::tf {

static TensorType getType(GlobalOp global) {
  return cast<TensorType>(global.getType());
}

TensorType Variable::getValueType() const {
  TensorType type = getType(candidates.front().global);
  for (const Candidate &candidate : llvm::drop_begin(candidates))
    type = joinShapes(type, getType(candidate.global));
  return type;
}

Value Variable::load(TFBuilder &builder) const {
  TensorType type = getValueType();
  return dispatch(builder, type, [&](GlobalOp global) {
    auto symbol = FlatSymbolRefAttr::get(global.getSymNameAttr());
    Value value;
    if (global.getIsMutable())
      value =
          ml_program::GlobalLoadOp::create(builder, getType(global), symbol);
    else
      value = ml_program::GlobalLoadConstOp::create(builder, getType(global),
                                                    symbol);
    return builder.castTo(type, value);
  });
}

void Variable::store(TFBuilder &builder, Value value) const {
  dispatch(builder, /*type=*/{}, [&](GlobalOp global) {
    ml_program::GlobalStoreOp::create(
        builder, FlatSymbolRefAttr::get(global.getSymNameAttr()),
        builder.ensureShape(getType(global), value));
    return Value();
  });
}

/// With several candidates, a load becomes
///
///   %value = "tf.CaseRegion"(%index) ({
///     %a = ml_program.global_load @a
///     "tf.Yield"(%a)
///   }, {
///     %b = ml_program.global_load @b
///     "tf.Yield"(%b)
///   })
Value Variable::dispatch(TFBuilder &builder, Type type, Access access) const {
  if (candidates.size() == 1)
    return access(candidates.front().global);

  auto choice = CaseRegionOp::create(
      builder, type ? TypeRange(ArrayRef(type)) : TypeRange(),
      buildBranchIndex(builder),
      /*is_stateless=*/builder.getBoolAttr(false), candidates.size());
  OpBuilder::InsertionGuard guard(builder);
  for (auto [region, candidate] : llvm::zip(choice.getBranches(), candidates)) {
    builder.createBlock(&region);
    Value value = access(candidate.global);
    YieldOp::create(builder,
                    value ? ValueRange(ArrayRef(value)) : ValueRange());
  }
  return type ? choice.getResult(0) : Value();
}

/// Tags number the whole module's variables. The one that is meant has as many
/// candidates before it as there are smaller tags.
Value Variable::buildBranchIndex(TFBuilder &builder) const {
  auto tags = llvm::map_to_vector(
      candidates, [](const Candidate &candidate) { return candidate.tag; });
  int64_t count = tags.size();
  Value all = builder.constant(tags, count);
  Value isSmaller = builder.emit(
      "tf.Less", RankedTensorType::get(count, builder.getI1Type()), {all, tag});
  return builder.emit(
      "tf.Sum", tag.getType(),
      {builder.castTo(all.getType(), isSmaller), builder.constant(0)},
      builder.getNamedAttr("keep_dims", builder.getBoolAttr(false)));
}

} // namespace mlird::tf
