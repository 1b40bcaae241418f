//===- Versions.cpp - The version of each op in a file --------------------===//

#include "passes/tflite/Format/Versions.h"

#include "passes/tflite/Format/Releases.h"
#include "passes/tflite/IR/Ops.h"
#include "passes/tflite/IR/Sparsity.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mlird::tflite::file {

static constexpr StringLiteral declaredName = "mlird.op_versions";
/// Where a file declares less than we would, what we would have declared.
static constexpr StringLiteral coveredName = "mlird.op_versions_cover";

/// The release that the written versions are for. As in its converter's files,
/// a type that came later has no version of its own; the kernels check types.
static constexpr llvm::VersionTuple targetRelease(2, 19);

namespace {
struct VersionByType {
  uint8_t i8 = 1, i16 = 1, i32 = 1, i64 = 1, u8 = 1, u16 = 1, u32 = 1, i1 = 1,
          f16 = 1, bf16 = 1, f32 = 1, f64 = 1, c64 = 1;
};

/// The element types that came with a later version, by the kind of op.
struct TypeRule {
  StringLiteral kinds;
  /// An operand's number, or `result`.
  int value;
  VersionByType versions;
};
} // namespace

static constexpr int result = -1;

static constexpr TypeRule typeRules[] = {
    // clang-format off
    {"abs", 0, {.i8 = 2, .i16 = 3, .i32 = 5, .u8 = 2}},
    {"add", 0, {.i8 = 2, .i64 = 4, .f16 = 6}},
    {"arg_max arg_min", 0, {.i8 = 2, .i1 = 3}},
    {"average_pool_2d batch_matmul greater_equal less logistic "
     "max_pool_2d mean mirror_pad reduce_max reduce_min relu6 rsqrt tanh"
     " topk_v2",
     0, {.i8 = 2, .i16 = 3}},
    {"batch_to_space_nd maximum minimum not_equal resize_bilinear "
     "resize_nearest_neighbor space_to_batch_nd",
     0, {.i8 = 2, .i16 = 4}},
    {"broadcast_to", 0, {.i8 = 3, .i16 = 3}},
    {"cast", 0, {.i8 = 3, .u16 = 4, .u32 = 2, .f16 = 5, .bf16 = 7, .f64 = 5}},
    {"cast", result, {.i8 = 3, .u16 = 4, .u32 = 2, .f16 = 5, .bf16 = 7, .f64 = 5}},
    {"concatenation", 0, {.i8 = 2, .i16 = 3, .u32 = 4, .f16 = 6}},
    {"conv_2d", 0, {.i8 = 3, .i16 = 4}},
    {"cos sin", 0, {.f16 = 2}},
    {"depth_to_space greater l2_normalization less_equal log_softmax "
     "space_to_depth split_v squared_difference sum",
     0, {.i8 = 2}},
    {"depthwise_conv_2d", 0, {.i8 = 3, .i16 = 5}},
    {"dequantize", 0, {.i8 = 2, .i16 = 3, .f16 = 3}},
    {"dynamic_update_slice", 0, {.i16 = 4, .f16 = 3, .bf16 = 6}},
    {"dynamic_update_slice", 2, {.i64 = 2}},
    {"equal", 0, {.i8 = 2, .i16 = 4}},
    {"exp floor_mod log reduce_prod sqrt",
     0, {.i8 = 2, .i16 = 2}},
    {"fill", 1, {.i8 = 3, .i16 = 3, .i1 = 2, .f16 = 4}},
    {"floor_div", 0, {.i8 = 3, .i16 = 3, .f32 = 2}},
    {"fully_connected", 0, {.i8 = 4, .i16 = 7}},
    {"gather", 0, {.i8 = 2, .i16 = 4, .i1 = 3}},
    {"gather", 1, {.i16 = 6}},
    {"gather_nd", 0, {.i16 = 3, .i1 = 5}},
    {"gather_nd", 1, {.i16 = 4}},
    {"gelu", 0, {.i8 = 2, .u8 = 2, .f16 = 3}},
    {"leaky_relu", 0, {.i16 = 2}},
    {"mul", 0, {.i8 = 2, .i16 = 4, .i64 = 5, .u32 = 7, .f16 = 8, .c64 = 6}},
    {"pack", 0, {.i8 = 2, .i16 = 3, .u32 = 4}},
    {"pad padv2", 0, {.i8 = 2, .i16 = 3, .i1 = 5}},
    {"quantize", result, {.i16 = 2}},
    {"range", 0, {.i64 = 2}},
    {"relu", 0, {.i8 = 2, .i16 = 3, .u8 = 2}},
    {"reverse_v2", 0, {.i8 = 3, .i1 = 2}},
    {"select", 1, {.i8 = 2, .u32 = 4}},
    {"select_v2", 1, {.u32 = 2}},
    {"sign", 0, {.i32 = 2}},
    {"slice", 0, {.i8 = 2, .i16 = 4, .u32 = 6, .f16 = 8}},
    {"softmax", 0, {.i8 = 2, .i16 = 3, .f16 = 4}},
    {"sparse_to_dense", 2, {.i8 = 3, .i64 = 2, .u8 = 3}},
    {"split", 1, {.i8 = 2, .i16 = 4, .i32 = 3}},
    {"strided_slice", 0, {.i8 = 2, .u32 = 7, .i1 = 3}},
    {"sub", 0, {.i8 = 2, .i64 = 4}},
    {"svdf tile", 0, {.i8 = 3}},
    {"topk_v2", 1, {.i16 = 3}},
    {"topk_v2", result, {.i16 = 3}},
    {"transpose", 0, {.i8 = 2, .i16 = 5, .i1 = 3, .f16 = 9, .bf16 = 8}},
    {"transpose_conv", 1, {.i8 = 2}},
    {"unpack", 0, {.i8 = 2, .i16 = 4, .u8 = 2, .i1 = 3, .f16 = 5, .bf16 = 5}},
    // clang-format on
};

static Type getType(Operation *op, int value) {
  if (value == result && op->getNumResults())
    return op->getResults().back().getType();
  return unsigned(value) < op->getNumOperands()
             ? op->getOperand(value).getType()
             : NoneType::get(op->getContext());
}

/// The storage type, if it is quantized.
static Type getElement(Operation *op, int value) {
  Type element = getElementTypeOrSelf(getType(op, value));
  auto quantized = dyn_cast<quant::QuantizedType>(element);
  if (!quantized)
    return element;
  return IntegerType::get(
      op->getContext(), quantized.getStorageTypeIntegralWidth(),
      quantized.isSigned() ? IntegerType::Signless : IntegerType::Unsigned);
}

static int32_t lookUp(const VersionByType &rule, Type type) {
  auto complex = dyn_cast<ComplexType>(type);
  const std::pair<bool, uint8_t> columns[] = {
      {type.isSignlessInteger(8), rule.i8},
      {type.isSignlessInteger(16), rule.i16},
      {type.isSignlessInteger(32), rule.i32},
      {type.isSignlessInteger(64), rule.i64},
      {type.isUnsignedInteger(8), rule.u8},
      {type.isUnsignedInteger(16), rule.u16},
      {type.isUnsignedInteger(32), rule.u32},
      {type.isInteger(1), rule.i1},
      {type.isF16(), rule.f16},
      {type.isBF16(), rule.bf16},
      {type.isF32(), rule.f32},
      {type.isF64(), rule.f64},
      {complex && complex.getElementType().isF32(), rule.c64}};
  for (auto [matches, version] : columns)
    if (matches)
      return version;
  return 1;
}

static void addVersionsForTypes(Operation *op, StringRef kind,
                                SmallVectorImpl<int32_t> &versions) {
  for (const TypeRule &rule : typeRules)
    if (rule.kinds.contains(kind) &&
        llvm::is_contained(llvm::split(rule.kinds, ' '), kind))
      versions.push_back(lookUp(rule.versions, getElement(op, rule.value)));
}

static void addVersionsForFeatures(Operation *op, StringRef kind,
                                   SmallVectorImpl<int32_t> &versions) {
  auto shape = [&](int value) {
    auto ranked = dyn_cast<RankedTensorType>(getType(op, value));
    return ranked ? ranked.getShape() : ArrayRef<int64_t>();
  };
  auto differs = [&](StringRef name, uint64_t usual = 0) {
    auto option = getOption<IntegerAttr>(op, name);
    return option && option.getValue() != usual;
  };
  auto isNot = [&](StringRef name, StringRef usual) {
    auto option = getOption<StringAttr>(op, name);
    return option && option != usual;
  };
  auto isPerAxis = [&](int value) {
    return isa<quant::UniformQuantizedPerAxisType>(
        getElementTypeOrSelf(getType(op, value)));
  };
  auto scale = [&](int value) {
    auto uniform = dyn_cast<quant::UniformQuantizedType>(
        getElementTypeOrSelf(getType(op, value)));
    return uniform ? float(uniform.getScale()) : 0;
  };
  size_t rank = shape(0).size();
  bool isHybrid =
      getElement(op, 0).isF32() &&
      getElement(op, kind.ends_with("lstm") ? 2 : 1).isSignlessInteger(8);
  bool isAsymmetric = isHybrid && differs("asymmetric_quantize_inputs");
  bool is16 = getElement(op, 0).isSignlessInteger(16);
  bool isPlain16 = is16 && scale(0) == 0;
  bool hasBiasType = is16 && differs("mlird.quantized_bias_type");
  bool hasFreeScale = is16 && differs("mlird.pot_scale_int16", 1);
  bool broadcasts5d =
      shape(0) != shape(1) && std::max(rank, shape(1).size()) > 4;
  bool isGrouped = rank == 4 && shape(1).size() == 4 && shape(0)[3] > 0 &&
                   shape(0)[3] != shape(1)[3];
  bool isSparse = op->getNumOperands() > 1 &&
                  isSparseConstant(op->getOperand(1).getDefiningOp());
  bool isDilated =
      differs("dilation_w_factor", 1) || differs("dilation_h_factor", 1);

  auto rule = [&](StringRef name,
                  std::initializer_list<std::pair<bool, int32_t>> features) {
    for (auto [isUsed, since] : features)
      if (isUsed && name == kind)
        versions.push_back(since);
  };
  rule("abs", {{isPlain16, 4}});
  rule("add", {{hasFreeScale, 3}, {isPlain16, 5}});
  rule("batch_matmul", {{isAsymmetric, 4}});
  rule("broadcast_to", {{true, 2}});
  rule("conv_2d", {{isHybrid, 2},
                   {isHybrid && isPerAxis(1), 5},
                   {isGrouped, 6},
                   {hasBiasType, 8}});
  rule("depthwise_conv_2d",
       {{isDilated, 2}, {isHybrid, 4}, {isHybrid && isPerAxis(1), 6}});
  rule("dequantize", {{isPerAxis(0), 5}});
  rule("embedding_lookup", {{isPerAxis(1), 4}});
  rule("fake_quant", {{differs("narrow_range"), 2}});
  rule("fully_connected", {{isNot("weights_format", "DEFAULT"), 2},
                           {isHybrid, 3},
                           {differs("keep_num_dims"), 5},
                           {isSparse, 8},
                           {isAsymmetric, 9},
                           {hasBiasType, 11},
                           {isHybrid && isPerAxis(1), 12}});
  rule("gather", {{differs("batch_dims"), 5}});
  rule("mul",
       {{scale(result) != 0 && scale(0) * scale(1) / scale(result) >= 1, 3},
        {isPlain16, 7}});
  rule("quantize", {{isPerAxis(result), 3}});
  rule("resize_bilinear", {{differs("half_pixel_centers"), 3}});
  rule("resize_nearest_neighbor",
       {{differs("half_pixel_centers") || differs("align_corners"), 3}});
  rule("select", {{rank > 4 || shape(1).size() > 4 || shape(2).size() > 4, 3}});
  rule("slice", {{rank > 4, 5}});
  rule("strided_slice",
       {{rank > 4, 4},
        {differs("ellipsis_mask") || differs("new_axis_mask"), 6},
        {differs("offset"), 8}});
  rule("sub", {{broadcasts5d, 3}, {hasFreeScale, 5}});
  rule("div", {{broadcasts5d, 2}});
  rule("svdf", {{isHybrid, 2}, {isAsymmetric, 4}});
  rule("transpose", {{rank > 4, 4}, {rank > 5, 6}, {rank > 6, 8}});
  rule("transpose_conv", {{!isa<NoneType>(getType(op, 3)), 3},
                          {isNot("fused_activation_function", "NONE"), 4},
                          {differs("mlird.quantized_bias_type") &&
                               getElement(op, 2).isInteger(16),
                           5}});
  rule("unidirectional_sequence_lstm",
       {{isHybrid, 2},
        {isAsymmetric, 3},
        {differs("diagonal_recurrent_tensors"), 4}});
  for (StringRef name :
       {"bidirectional_sequence_lstm", "bidirectional_sequence_rnn", "rnn",
        "unidirectional_sequence_rnn"})
    rule(name, {{isHybrid, 2}, {isAsymmetric, 3}});
  rule("lstm", {{isHybrid, 3}, {isAsymmetric, 4}});
  rule("where", {{!getElement(op, 0).isInteger(1), 2}});
  for (StringRef name : {"maximum", "minimum"})
    rule(name, {{broadcasts5d, 3}});
  for (StringRef name : {"pad", "padv2"})
    rule(name, {{rank > 4, 4}});
  for (StringRef name : {"batch_to_space_nd", "space_to_batch_nd"})
    rule(name, {{rank != 4, 3}});
}

void Versions::require(StringRef kind, Operation *op) {
  SmallVector<int32_t> versions;
  addVersionsForTypes(op, kind, versions);
  addVersionsForFeatures(op, kind, versions);
  Entry &entry = entries[kind.str()];
  for (int32_t version : versions) {
    if (version == 1)
      continue;
    llvm::VersionTuple release = getFirstRelease(kind, version);
    if (release <= targetRelease)
      entry.needed = std::max(entry.needed, version);
    else
      entry.laterRelease = std::max(entry.laterRelease, release);
  }
}

void Versions::declare(StringRef kind, int32_t version) {
  int32_t &declared = entries[kind.str()].declared;
  declared = std::max(declared, version);
}

void Versions::record(ModuleOp module) const {
  Builder builder(module);
  NamedAttrList declared, covered;
  for (const auto &[kind, entry] : entries) {
    if (entry.declared != entry.needed)
      declared.append(kind, builder.getI32IntegerAttr(entry.declared));
    if (entry.declared < entry.needed)
      covered.append(kind, builder.getI32IntegerAttr(entry.needed));
  }
  if (!declared.empty())
    module->setAttr(declaredName, builder.getDictionaryAttr(declared));
  if (!covered.empty())
    module->setAttr(coveredName, builder.getDictionaryAttr(covered));
}

int32_t Versions::choose(StringRef kind, ModuleOp module) const {
  auto noted = [&](StringRef name) {
    auto notes = module->getAttrOfType<DictionaryAttr>(name);
    auto version = notes ? notes.getAs<IntegerAttr>(kind) : nullptr;
    return int32_t(version ? version.getValue().getLimitedValue(INT32_MAX) : 0);
  };
  int32_t needed = entries.at(kind.str()).needed;
  int32_t declared = noted(declaredName);
  return declared && needed <= noted(coveredName) ? declared
                                                  : std::max(declared, needed);
}

llvm::VersionTuple Versions::getMinRelease(ModuleOp module) const {
  llvm::VersionTuple release;
  for (const auto &[kind, entry] : entries)
    release = std::max({release, entry.laterRelease,
                        getFirstRelease(kind, choose(kind, module))});
  return release;
}

} // namespace mlird::tflite::file
